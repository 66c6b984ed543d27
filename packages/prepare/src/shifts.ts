// What a column's levels do to the other columns, which says more of what it is than its name does.
import { type Census, censusOf } from "@causeflow/core";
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

/** The rows of each level, in the order of the census. */
function rowsByLevel({ counts, codes }: Census): Int32Array[] {
  const [rows, filled] = [counts.map((count) => new Int32Array(count)), counts.map(() => 0)];
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) rows[codes[row]][filled[codes[row]]++] = row;
  return rows;
}

/** Writes each group's sum and size, and returns the sum of all squares. */
function addUp(values: Float64Array, groups: readonly Int32Array[], sums: number[], sizes: number[]): number {
  let squares = 0;
  for (let group = 0; group < groups.length; group++) {
    const rows = groups[group];
    let sum = 0;
    let size = rows.length;
    for (let at = 0; at < rows.length; at++) {
      const value = values[rows[at]];
      if (Number.isNaN(value)) size--;
      else {
        sum += value;
        squares += value * value;
      }
    }
    sums[group] = sum;
    sizes[group] = size;
  }
  return squares;
}

/** The probes that differ between the `groups`, by Kruskal and Wallis's test. */
export function shiftsBy(groups: Float64Array, probes: readonly Probe[]): Shift[] {
  const census = censusOf(groups);
  const [{ levels }, byLevel] = [census, rowsByLevel(census)];
  const ascending = [...levels.keys()].sort((a, b) => levels[a] - levels[b]);
  return probes.flatMap(({ values }) => {
    const [sums, sizes]: number[][] = [[], []];
    const squares = addUp(values, byLevel, sums, sizes);
    const [rows, total] = [sizes.reduce((sum, size) => sum + size, 0), sums.reduce((sum, own) => sum + own, 0)];
    const spread = (squares - total ** 2 / rows) / (rows - 1);
    const seen = ascending.filter((level) => sizes[level] > 0);
    const means = seen.map((level) => sums[level] / sizes[level] - total / rows);
    const errors = seen.map((level) => Math.sqrt(spread / sizes[level]));
    const [statistic, freedom] = [means.reduce((sum, own, at) => sum + (own / errors[at]) ** 2, 0), seen.length - 1];
    return spread > 0 && statistic - freedom > MIN_Z * Math.sqrt(2 * freedom) ? [{ means, errors }] : [];
  });
}
