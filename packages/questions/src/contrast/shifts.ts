import type { Adjusted } from "./adjustment.js";
import type { Comparison, Differences } from "./comparison.js";
import type { Measure } from "./sample.js";

/** A variable's differences from the baseline. */
export interface ShiftFit extends Omit<Adjusted, "values"> {
  measure: Measure;
  shifts: Differences;
}

/** It leaves the measure with no covariate in it, for the sources and the links. */
export function fitShifts(comparison: Comparison, measure: Measure): ShiftFit {
  const { values, ...fit } = comparison.adjusted(measure.values);
  measure.values.set(values);
  return { ...fit, measure, shifts: comparison.differences({ ...fit, values }) };
}
