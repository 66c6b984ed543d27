// The one rule for wild values: how far they lie beyond the bulk of their column.

import { mean, quantile, standardize } from "./moments.js";
import { normalScores } from "./ranks.js";
import { withSorted } from "./sort.js";

/** The bulk of a column leaves out this share at either end, and at least two rows. */
const TAIL_SHARE = 0.01;
/** Values level off between one and two of these beyond the bulk, in units of its width. */
const FENCE = 0.5;
/** A column this skewed is evened by logarithms, if they leave less than this share of its skewness. */
const LOG_SKEWNESS = 1;
const SKEWNESS_LEFT = 0.6;
/** Of the span of the lowest twentieth. An origin any nearer would make outliers of the lowest values. */
const LEAST_MARGIN = 0.5;
/** In logarithms, between the quartiles. Over less they barely bend the bulk, and the skewness lies in a heavy tail. */
const LEAST_BEND = 0.35;

/** The ends of the bulk of ascending values, each moved out by `widths` times its width. */
export function fencesOf(sorted: Float64Array, widths: number): [low: number, high: number] {
  const tail = Math.min(Math.max(2, Math.floor(TAIL_SHARE * sorted.length)), sorted.length >> 1);
  const [low, high] = [sorted[tail], sorted[sorted.length - 1 - tail]];
  return [low - widths * (high - low), high + widths * (high - low)];
}

/** Pulls wild values in, so that they neither set the scale nor steer a fit. */
export function fenced(values: Float64Array): Float64Array {
  const [low, high] = withSorted(values, (sorted) => fencesOf(sorted, FENCE));
  const reach = (FENCE * (high - low)) / (1 + 2 * FENCE);
  if (!(reach > 0)) return normalScores(values);
  const result = values.slice();
  for (let row = 0; row < values.length; row++) {
    const inside = Math.min(high, Math.max(low, values[row]));
    if (inside !== values[row]) result[row] = inside + reach * Math.tanh((values[row] - inside) / reach);
  }
  return result;
}

function skewness(values: Float64Array): number {
  const cubes = standardize(fenced(values));
  for (let row = 0; row < cubes.length; row++) cubes[row] = cubes[row] * cubes[row] * cubes[row];
  return mean(cubes);
}

/**
 * The point from which a column's logarithms are taken: the lower bound of a log-normal, from the extremes and the median
 * (Stedinger, 1980). It moves with the column, so it makes no difference where zero lies. NaN if there is none.
 */
export function logOrigin(values: Float64Array): number {
  const [least, low, middle, most] = withSorted(
    values.filter((value) => !Number.isNaN(value)),
    (sorted) => [sorted[0], quantile(sorted, 0.05), quantile(sorted, 0.5), sorted[sorted.length - 1]],
  );
  const [below, above] = [middle - least, most - middle];
  if (!(below > 0 && above > below)) return Number.NaN;
  return least - Math.max(LEAST_MARGIN * (low - least), below ** 2 / (above - below));
}

export function logged(values: Float64Array): Float64Array {
  const origin = logOrigin(values);
  return values.map((value) => Math.log(value - origin));
}

export function isEvenedByLogs(values: Float64Array): boolean {
  const own = skewness(values);
  if (!(own > LOG_SKEWNESS)) return false;
  const logs = logged(values);
  if (Number.isNaN(logs[0])) return false;
  const bend = withSorted(logs, (sorted) => quantile(sorted, 0.75) - quantile(sorted, 0.25));
  return bend > LEAST_BEND && Math.abs(skewness(logs)) < SKEWNESS_LEFT * own;
}

/** The column on the scale where other causes are likeliest to add to it: standardized, tame, and perhaps in logarithms. */
export function evened(values: Float64Array): Float64Array {
  return standardize(fenced(isEvenedByLogs(values) ? logged(values) : values));
}

/** The share of the rows that hold the commonest value. */
export function commonestShare(values: Float64Array): number {
  return withSorted(values, (sorted) => {
    let longest = 1;
    for (let at = longest; at < sorted.length; at++) if (sorted[at] === sorted[at - longest]) longest++;
    return longest / sorted.length;
  });
}

/** With this share of the rows on one value, a density is the wrong description. */
export const COARSE_SHARE = 0.15;
