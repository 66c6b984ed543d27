/** The first moments are mostly start-up. */
const LEAST_SECONDS = 0.2;
/** An estimate is given again once it is off by this factor. */
const WORTH_SAYING = 1.4;

/** A run's expected seconds, as it learns how quickly it goes. */
export class Pace {
  private said: number;

  constructor(
    /** What the table's shape suggests. The run may learn more of that shape. */
    public byShape: number,
  ) {
    this.said = byShape;
  }

  /** The whole run's seconds, if they now differ enough from what was last said. */
  revised(elapsed: number, share: number): number | undefined {
    if (elapsed < LEAST_SECONDS || !(share > 0 && share < 1)) return undefined;
    // One slow stage says little of the others, so the run's own pace counts for more as more of it is done.
    const trust = share ** (1 / 3);
    const seconds = elapsed + (1 - share) * this.byShape ** (1 - trust) * (elapsed / share) ** trust;
    if (Math.max(seconds / this.said, this.said / seconds) < WORTH_SAYING) return undefined;
    this.said = seconds;
    return seconds;
  }
}
