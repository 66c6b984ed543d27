// Whether a variable's mean or spread changes with its causes held fixed.

import { Adjustment } from "./adjustment.js";
import { type Comparison, deviatesOf } from "./comparison.js";
import type { Equation } from "./equation.js";

/** A group's spread is compared only from this many rows. */
const LEAST_FOR_SPREAD = 10;

/** By group: the deviate of the mean or of the spread, whichever is larger. The second is Levene's test. */
export function unexplained(comparison: Comparison, { target, causes, past, bends }: Equation): Float64Array {
  const { groups } = comparison;
  const adjustment = new Adjustment(groups, [...causes, ...past, ...bends], target.values);
  const adjusted = adjustment.of(target);
  const { counts } = groups.momentsOf(adjusted.values).own;
  // A group's own mean lies nearer to its rows than the true one does.
  const scales = counts.map((rows) => (rows < LEAST_FOR_SPREAD ? Number.NaN : Math.sqrt(rows / (rows - 1))));
  const sizes = groups.within(adjusted.values);
  for (let row = 0; row < sizes.length; row++) sizes[row] = Math.abs(sizes[row]) * scales[groups.codes[row] | 0];
  const ofSpread = deviatesOf(comparison.differences(adjustment.of(comparison.adjusted(sizes))));
  return deviatesOf(comparison.differences(adjusted)).map((ofMean, group) => Math.max(ofMean, ofSpread[group] || 0));
}
