// The mechanisms' shares of the rows, under a Dirichlet prior.

import { sum } from "@causeflow/core";
import { logGamma } from "@causeflow/numerics";

export interface Shares {
  /** The mechanisms' shares of the rows that are not outliers. */
  shares: number[];
  outlierShare: number;
  /** What the shares take off the log evidence. */
  sharesCost: number;
}

/** Each mechanism is counted with extra rows: few, or enough to steady overlapping curves of like size. */
const PRIOR_ROWS = [2, 15];
/** Any more outliers than this must be explained by a mechanism or by the noise's tails. */
const MAX_OUTLIER_SHARE = 0.03;
const MIN_OUTLIER_SHARE = 1e-4;

function estimate(counts: number[], priorRows: number): { shares: number[]; sharesCost: number; evidence: number } {
  const [rows, priorTotal] = [sum(counts), priorRows * counts.length];
  const shares = counts.map((count) => (count + priorRows) / (rows + priorTotal));
  const imbalance = -priorRows * sum(shares.map((share) => Math.log(share * counts.length)));
  const volume = ((counts.length - 1) * Math.log1p(rows / priorTotal)) / 2;
  // Every permutation of the labels is the same fit.
  const sharesCost = imbalance + volume - logGamma(counts.length + 1);
  return { shares, sharesCost, evidence: sum(counts.map((count, k) => count * Math.log(shares[k]))) - sharesCost };
}

/** The shares under whichever prior suits the memberships better. */
export function fitShares(memberships: Float64Array[]): Shares {
  const counts = memberships.map(sum);
  const [loose, firm] = PRIOR_ROWS.map((priorRows) => estimate(counts, priorRows));
  const { shares, sharesCost } = firm.evidence > loose.evidence ? firm : loose;
  const unexplained = 1 - sum(counts) / memberships[0].length;
  return { shares, sharesCost, outlierShare: Math.max(MIN_OUTLIER_SHARE, Math.min(MAX_OUTLIER_SHARE, unexplained)) };
}
