// The one rule for wild values: how far they lie beyond the bulk of their column.

import { quantile, standardize } from "./moments.js";
import { countBelow, normalScores } from "./ranks.js";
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

function fencedBy(values: Float64Array, sorted: Float64Array): Float64Array {
  const [low, high] = fencesOf(sorted, FENCE);
  const reach = (FENCE * (high - low)) / (1 + 2 * FENCE);
  if (!(reach > 0)) return normalScores(values);
  const result = values.slice();
  for (let row = 0; row < result.length; row++) {
    const value = result[row];
    if (value >= low && value <= high) continue;
    const inside = value < low ? low : high;
    result[row] = inside + reach * Math.tanh((value - inside) / reach);
  }
  return result;
}

/** Pulls wild values in, so that they neither set the scale nor steer a fit. */
export function fenced(values: Float64Array): Float64Array {
  return withSorted(values, (sorted) => fencedBy(values, sorted));
}

function sumOfCubes(values: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row] * values[row] * values[row];
  return sum;
}

const skewness = (sorted: Float64Array): number => sumOfCubes(standardize(fencedBy(sorted, sorted))) / sorted.length;

function originOf(all: Float64Array): number {
  const sorted = all.subarray(0, countBelow(all, Infinity));
  const [least, low, middle] = [sorted[0], quantile(sorted, 0.05), quantile(sorted, 0.5)];
  const [below, above] = [middle - least, sorted[sorted.length - 1] - middle];
  if (!(below > 0 && above > below)) return Number.NaN;
  return least - Math.max(LEAST_MARGIN * (low - least), below ** 2 / (above - below));
}

/**
 * The point from which a column's logarithms are taken: the lower bound of a log-normal, from the extremes and the median
 * (Stedinger, 1980). It moves with the column, so it makes no difference where zero lies. NaN if there is none.
 */
export function logOrigin(values: Float64Array): number {
  return withSorted(values, originOf);
}

export function logged(values: Float64Array, origin = logOrigin(values)): Float64Array {
  const logs = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) logs[row] = Math.log(values[row] - origin);
  return logs;
}

/** The logarithms of ascending values, if they are more even. */
function evenerLogs(sorted: Float64Array): Float64Array | undefined {
  const own = skewness(sorted);
  if (!(own > LOG_SKEWNESS)) return undefined;
  const logs = logged(sorted, originOf(sorted));
  const bend = quantile(logs, 0.75) - quantile(logs, 0.25);
  return bend > LEAST_BEND && Math.abs(skewness(logs)) < SKEWNESS_LEFT * own ? logs : undefined;
}

export function isEvenedByLogs(values: Float64Array): boolean {
  return withSorted(values, evenerLogs) !== undefined;
}

/** The column on the scale where other causes are likeliest to add to it: standardized, tame, and perhaps in logarithms. */
export function evened(values: Float64Array): Float64Array {
  return withSorted(values, (sorted, order) => {
    const logs = evenerLogs(sorted) ?? sorted;
    const [even, result] = [fencedBy(logs, logs), new Float64Array(values.length)];
    for (let at = 0; at < order.length; at++) result[order[at]] = even[at];
    return standardize(result);
  });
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
