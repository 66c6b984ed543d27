import { countBelow, type Interpolation, MAX_KNOTS, sortedCopy } from "@causeflow/numerics";
import { distinctValues } from "../ties.js";

/** The cause's distinct values if they are few, else half quantiles (for the bulk) and half an even grid (for tails). */
export function placeKnots(cause: Float64Array): Float64Array {
  const sorted = sortedCopy(cause);
  const distinct = distinctValues(sorted);
  // Interpolation needs two knots, even for a constant.
  if (distinct.length === 1) return Float64Array.of(sorted[0], sorted[0] + 1);
  if (distinct.length <= MAX_KNOTS) return distinct;
  const half = MAX_KNOTS / 2;
  const last = sorted.length - 1;
  const knots = new Set<number>();
  for (let index = 0; index < half; index++) {
    knots.add(sorted[Math.round((last * (index + 0.5)) / half)]);
    knots.add(sorted[0] + ((sorted[last] - sorted[0]) * index) / (half - 1));
  }
  return new Float64Array(knots).sort();
}

export function locate(knots: Float64Array, cause: Float64Array): Interpolation {
  const lower = new Int32Array(cause.length);
  const upperShare = new Float64Array(cause.length);
  for (let row = 0; row < cause.length; row++) {
    const knot = Math.min(Math.max(countBelow(knots, cause[row]) - 1, 0), knots.length - 2);
    lower[row] = knot;
    upperShare[row] = (cause[row] - knots[knot]) / (knots[knot + 1] - knots[knot]);
  }
  return { lower, upperShare };
}

/** Each row's value, from the values at the knots. */
export function interpolate(atKnots: Float64Array, { lower, upperShare }: Interpolation): Float64Array {
  return upperShare.map((share, row) => (1 - share) * atKnots[lower[row]] + share * atKnots[lower[row] + 1]);
}
