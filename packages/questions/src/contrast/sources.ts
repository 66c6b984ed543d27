// Whether a variable's mean or spread changes with its causes held fixed.

import { Adjustment } from "./adjustment.js";
import { type Comparison, deviatesOf } from "./comparison.js";
import type { Equation } from "./equation.js";

/** A group's spread is compared only from this many rows. */
const LEAST_FOR_SPREAD = 10;

/** Levene's test, with the same columns held fixed. */
function ofSpread(comparison: Comparison, adjustment: Adjustment, values: Float64Array): Float64Array {
  const { groups } = comparison;
  // A group's own mean lies nearer to its rows than the true one does.
  const scales = groups
    .momentsOf(values)
    .own.counts.map((rows) => (rows < LEAST_FOR_SPREAD ? Number.NaN : Math.sqrt(rows / (rows - 1))));
  const sizes = groups.within(values);
  for (let row = 0; row < sizes.length; row++) sizes[row] = Math.abs(sizes[row]) * scales[groups.codes[row] | 0];
  return deviatesOf(comparison.differences(adjustment.of(comparison.adjusted(sizes))));
}

/** By group: the deviate of the mean or of the spread, whichever is larger. The spread of counts only follows their mean. */
export function unexplained(
  comparison: Comparison,
  { target, causes, past, bends }: Equation,
  isCounted: boolean,
): Float64Array {
  const adjustment = new Adjustment(comparison.groups, [...causes, ...past, ...bends], target.values);
  const adjusted = adjustment.of(target);
  const spreads = isCounted ? [] : ofSpread(comparison, adjustment, adjusted.values);
  return deviatesOf(comparison.differences(adjusted)).map((ofMean, group) => Math.max(ofMean, spreads[group] || 0));
}
