/** A run's own pace counts in full once it has done this share. Before that, it is blended with the cost of its shape. */
const TELLING_SHARE = 0.1;
/** The first moments are mostly start-up. */
const LEAST_SECONDS = 0.4;
/** An estimate is given again once it is off by this factor. */
const WORTH_SAYING = 1.6;

/** A run's expected seconds, as it learns how quickly it goes. */
export class Pace {
  private said: number;

  constructor(private byShape: number) {
    this.said = byShape;
  }

  /** Takes a new estimate from the table's shape. */
  expect(seconds: number): void {
    this.byShape = seconds;
    this.said = seconds;
  }

  /** The whole run's seconds, if they now differ enough from what was last said. */
  revised(elapsed: number, share: number): number | undefined {
    if (elapsed < LEAST_SECONDS || !(share > 0 && share < 1)) return undefined;
    const trust = Math.min(1, share / TELLING_SHARE);
    const seconds = Math.max(elapsed, this.byShape ** (1 - trust) * (elapsed / share) ** trust);
    if (Math.max(seconds / this.said, this.said / seconds) < WORTH_SAYING) return undefined;
    this.said = seconds;
    return seconds;
  }
}
