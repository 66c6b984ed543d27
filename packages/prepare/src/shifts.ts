// What a column's levels do to the other columns, which says more of what it is than its name does.
import { censusOf } from "@causeflow/core";
import { ranks } from "@causeflow/numerics";
import type { Column } from "@causeflow/read";
import { onObserved } from "@causeflow/regression";
import { inContentOrder } from "./variable-order.js";

/** Standard deviations by which the levels' mean ranks must differ more than chance has them. */
const MIN_Z = 4;
/** Of a wide table, the columns that are looked at. */
const PROBED = 100;

export interface Probe {
  name: string;
  /** The column's ranks. */
  values: Float64Array;
}

/** A column that differs between levels: its mean in each, by ascending level, and their standard errors. */
export interface Shift {
  means: number[];
  errors: number[];
}

export function probesOf(columns: readonly Column[]): Probe[] {
  const numeric = columns
    .filter(({ type }) => type === "number")
    .map(({ name, values }) => ({ name, values, kind: "continuous" as const }));
  const stride = Math.ceil(numeric.length / PROBED);
  const probed = stride > 1 ? inContentOrder(numeric).filter((_, at) => at % stride === 0) : numeric;
  return probed.map(({ name, values }) => ({ name, values: onObserved(values, ranks) }));
}

/** Adds the values to their groups' sums and sizes, and returns the sum of their squares. */
function addUp(values: Float64Array, codes: Int32Array, sums: Float64Array, sizes: Int32Array): number {
  let squares = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (codes[row] < 0 || Number.isNaN(value)) continue;
    sums[codes[row]] += value;
    sizes[codes[row]]++;
    squares += value * value;
  }
  return squares;
}

/** The probes that differ between the `groups`, by Kruskal and Wallis's test. */
export function shiftsBy(groups: Float64Array, probes: readonly Probe[]): Shift[] {
  const { levels, codes } = censusOf(groups);
  const ascending = [...levels.keys()].sort((a, b) => levels[a] - levels[b]);
  return probes.flatMap(({ values }) => {
    const [sums, sizes] = [new Float64Array(levels.length), new Int32Array(levels.length)];
    const squares = addUp(values, codes, sums, sizes);
    const [rows, total] = [sizes.reduce((sum, size) => sum + size, 0), sums.reduce((sum, own) => sum + own, 0)];
    const spread = (squares - total ** 2 / rows) / (rows - 1);
    const seen = ascending.filter((level) => sizes[level] > 0);
    const means = seen.map((level) => sums[level] / sizes[level] - total / rows);
    const errors = seen.map((level) => Math.sqrt(spread / sizes[level]));
    const [statistic, freedom] = [means.reduce((sum, own, at) => sum + (own / errors[at]) ** 2, 0), seen.length - 1];
    return spread > 0 && statistic - freedom > MIN_Z * Math.sqrt(2 * freedom) ? [{ means, errors }] : [];
  });
}
