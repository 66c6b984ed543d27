// Whether a variable's mean or spread changes with its causes held fixed.

import { gather, present } from "@causeflow/core";
import { median } from "@causeflow/numerics";
import { Adjustment } from "./adjustment.js";
import { type Comparison, deviatesOf } from "./comparison.js";
import type { Equation } from "./equation.js";

/** A group's spread is compared only from this many rows. */
const LEAST_FOR_SPREAD = 10;
/** Of the rows' degrees of freedom. Pairs spend half, and what they leave is as large in one row as in the other. */
const MOST_SPENT = 0.45;

/** Brown and Forsythe's (1974) test, with the same columns held fixed. Distances from a mean would fail on skewed noise. */
function ofSpread(comparison: Comparison, adjustment: Adjustment, values: Float64Array): Float64Array {
  const sizes = new Float64Array(values.length).fill(Number.NaN);
  for (const rows of comparison.groups.rowsOf) {
    const own = present(gather(values, rows));
    if (own.length < LEAST_FOR_SPREAD) continue;
    // A group's own median lies nearer to its rows than the true one does.
    const [middle, scale] = [median(own), Math.sqrt(own.length / (own.length - 1))];
    for (let at = 0; at < rows.length; at++) sizes[rows[at]] = scale * Math.abs(values[rows[at]] - middle);
  }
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
  const spreads = isCounted || adjusted.spent > MOST_SPENT ? [] : ofSpread(comparison, adjustment, adjusted.values);
  return deviatesOf(comparison.differences(adjusted)).map((ofMean, group) => Math.max(ofMean, spreads[group] || 0));
}
