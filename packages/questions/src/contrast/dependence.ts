// Rows of one subject, or next to each other in time, tell less than as many independent ones.
import { energyOf, zeroFilled } from "@causeflow/regression";
import type { Timeline } from "@causeflow/time";

/** Memory beyond this many steps is taken from the first autocorrelation. */
const DEEPEST_LAG = 100;

/** What dependent rows do to a test. */
export interface Discount {
  /** Of the estimate's variance. */
  inflation: number;
  /** The most degrees of freedom that it can have. */
  freedom: number;
}

export class Dependence {
  /** The chance that two rows are of one group. */
  private readonly together: number;

  constructor(
    /** Each row's group. */
    private readonly codes: Float64Array,
    private readonly timeline?: Timeline,
    /** Groupings, such as donors, each of whose levels lies within one group. */
    private readonly clusters: readonly Float64Array[] = [],
  ) {
    const shares = new Map<number, number>();
    for (const code of codes) shares.set(code, (shares.get(code) ?? 0) + 1 / codes.length);
    this.together = [...shares.values()].reduce((sum, share) => sum + share * share, 0);
  }

  /** For a difference between groups in the sum of these scores, which have mean 0 in each. */
  of(scores: () => Float64Array): Discount {
    const discounts = [{ inflation: 1, freedom: Number.POSITIVE_INFINITY }];
    if (!this.timeline && this.clusters.length === 0) return discounts[0];
    const filled = zeroFilled(scores());
    const energy = energyOf(filled) || 1;
    if (this.timeline) discounts.push(this.inTime(this.timeline, filled, energy));
    for (const cluster of this.clusters) discounts.push(this.inClusters(cluster, filled, energy));
    return {
      inflation: Math.max(...discounts.map(({ inflation }) => inflation)),
      freedom: Math.max(1, Math.min(...discounts.map(({ freedom }) => freedom))),
    };
  }

  private inClusters(cluster: Float64Array, scores: Float64Array, energy: number): Discount {
    const sums = new Map<number, number>();
    for (const [row, level] of cluster.entries()) sums.set(level, (sums.get(level) ?? 0) + scores[row]);
    const freedom = sums.size - new Set(this.codes).size;
    return { inflation: ((energyOf([...sums.values()]) / energy) * sums.size) / freedom, freedom };
  }

  /** Sums the autocorrelations while they are positive. Conditions that take turns cancel them. */
  private inTime(timeline: Timeline, scores: Float64Array, energy: number): Discount {
    const { codes, together } = this;
    const rows = scores.length;
    const apart = -together / (1 - together);
    const correlationAt = (lag: number): number => {
      const back = timeline.back(lag);
      let sum = 0;
      for (let row = 0; row < rows; row++) {
        if (back[row] >= 0) sum += scores[row] * scores[back[row]] * (codes[row] === codes[back[row]] ? 1 : apart);
      }
      return sum / energy;
    };
    const first = correlationAt(1);
    let summed = 1;
    for (let lag = 1, next = first; next > 1 / Math.sqrt(rows) && lag < DEEPEST_LAG; next = correlationAt(++lag)) {
      summed += 2 * next;
    }
    // Taking out the groups' means hides some of the memory (Kendall, 1954).
    const memory = Math.min(1 - 1 / rows, first + (2 * (1 + 3 * first)) / rows);
    const inflation = Math.max(1, summed, (1 + memory) / (1 - memory));
    return { inflation, freedom: rows / (2 * inflation - 1) };
  }
}
