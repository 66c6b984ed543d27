// What a column's levels do to the other columns, which says more of what it is than its name does.

import { censusOf } from "@causeflow/core";
import { Panel, RowGroups, ranks, standardize, withPanels } from "@causeflow/numerics";
import type { Column } from "@causeflow/read";
import { countPresent } from "@causeflow/read";
import { onObserved, zeroFilled } from "@causeflow/regression";
import { inContentOrder } from "./variable-order.js";

/** Standard deviations by which the levels' mean ranks must differ more than chance has them. */
const MIN_Z = 4;
/** Of a wide table, the columns that are looked at. */
const PROBED = 100;
const PROBES_AT_ONCE = 4;

export interface Probe {
  name: string;
  values: Float64Array;
  /** The column's standardized ranks, with zeros at missing cells. */
  ranks: Float32Array;
  /** If some cells are missing, a 1 in each of the others. */
  present?: Float32Array;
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
  return probed.map(({ name, values }) => {
    const rows = countPresent(values);
    const centred = onObserved(values, (own) => standardize(ranks(own)));
    return {
      name,
      values,
      ranks: new Float32Array(rows < values.length ? zeroFilled(centred) : centred),
      present: rows < values.length ? Float32Array.from(values, (value) => Number(!Number.isNaN(value))) : undefined,
    };
  });
}

/** The probes that differ between the `groups`, by Kruskal and Wallis's test. */
export function shiftsBy(groups: Float64Array, probes: readonly Probe[]): Shift[] {
  const { levels, counts, codes } = censusOf(groups);
  const ascending = [...levels.keys()].sort((a, b) => levels[a] - levels[b]);
  // Rows without a level make a last group, which is left out.
  for (let row = 0; row < codes.length; row++) if (codes[row] < 0) codes[row] = levels.length;
  return withPanels(() => {
    const grouped = new RowGroups(codes, levels.length + 1);
    const sumsOf = (columns: Float32Array[]): Float64Array[] => withPanels(() => grouped.sumsOf(Panel.of(columns)));
    const shifts: Shift[] = [];
    for (let first = 0; first < probes.length; first += PROBES_AT_ONCE) {
      const some = probes.slice(first, first + PROBES_AT_ONCE);
      for (const [at, sums] of sumsOf(some.map((probe) => probe.ranks)).entries()) {
        const { present } = some[at];
        shifts.push(...shiftIn(sums, present ? sumsOf([present])[0] : counts, ascending));
      }
    }
    return shifts;
  });
}

/** Nothing if the levels' means are as chance has them. */
function shiftIn(sums: Float64Array, sizes: ArrayLike<number>, levels: readonly number[]): Shift[] {
  const seen = levels.filter((level) => sizes[level] > 0);
  const total = (of: ArrayLike<number>): number => seen.reduce((sum, level) => sum + of[level], 0);
  const centre = total(sums) / total(sizes);
  const means = seen.map((level) => sums[level] / sizes[level] - centre);
  const errors = seen.map((level) => 1 / Math.sqrt(sizes[level]));
  const [statistic, freedom] = [means.reduce((sum, own, at) => sum + (own / errors[at]) ** 2, 0), seen.length - 1];
  return statistic - freedom > MIN_Z * Math.sqrt(2 * freedom) ? [{ means, errors }] : [];
}
