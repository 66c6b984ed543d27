// Count matrices, as sequencers give them. A sample's depth scales all its counts, and so is a cause of every gene.

import { counted, extent, type Notice, present } from "@causeflow/core";
import { mean, variance } from "@causeflow/numerics";
import {
  allWhole,
  type Column,
  correlation,
  type Depths,
  depthWeight,
  MAX_PANEL,
  namesOf,
  tally,
} from "@causeflow/read";
import { drawDepth } from "./depth-draw.js";
import { isExposure } from "./exposure.js";
import type { KindedColumn } from "./frame.js";

/** Fewer columns of counts than this are ordinary variables. */
const MIN_GENES = 20;
/** A matrix may have a few other measurements beside it. */
const MIN_COUNT_SHARE = 0.8;
/** The columns that are looked at closely. */
const PROBED_GENES = 200;
/** Counting alone gives a variance equal to the mean; codes and scales mostly have less. */
const MIN_DISPERSION = 0.9;
/** Genotypes and scales end below this. */
const MIN_LARGEST = 6;
/** With no depth behind them, half of the columns would rise with the total of the others. */
const MIN_RISING_SHARE = 0.85;

const ROWS_PER_STRATUM = 10;

export const DEPTH_NAME = "sequencing depth";

export interface CountMatrix {
  genes: ReadonlySet<string>;
  /** For each of the table's rows: its total count, and what its counts are scaled by. */
  totals: Float64Array;
  depth: Float64Array;
}

export function rowTotals(columns: readonly Column[], weightOf = (_: Float64Array): number => 1): Float64Array {
  const totals = new Float64Array(columns[0]?.values.length ?? 0);
  for (const { values } of columns) {
    const weight = weightOf(values);
    for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) totals[row] += weight * values[row];
  }
  return totals;
}

function weightOfGene(counts: Float64Array): number {
  let total = 0;
  for (let row = 0; row < counts.length; row++) if (!Number.isNaN(counts[row])) total += counts[row];
  return depthWeight(total, counts.length);
}

function holdsCounts({ values }: Column): boolean {
  return allWhole(values) && extent(values)[0] >= 0;
}

/** Counts have no ceiling, as the answers to a questionnaire or the pixels of a picture do, and they rise together. */
function looksCounted(genes: readonly Column[], depth: Float64Array): boolean {
  const stride = Math.ceil(genes.length / PROBED_GENES);
  const probed = genes.filter(({ values }, at) => at % stride === 0 && extent(values)[1] > 0);
  const largest = Float64Array.from(probed, ({ values }) => extent(values)[1]);
  const hasCeiling = [...tally(largest)].some(
    ([value, count]) => 2 * count > probed.length && value === extent(largest)[1],
  );
  if (extent(largest)[1] < MIN_LARGEST || hasCeiling) return false;
  const dispersed = probed
    .map(({ values }) => present(values))
    .filter((counts) => variance(counts) >= MIN_DISPERSION * mean(counts));
  if (2 * dispersed.length < probed.length) return false;
  // Nothing but an instrument makes so many columns.
  if (genes.length > MAX_PANEL) return true;
  const rising = probed.filter(
    ({ values }) =>
      correlation(
        values,
        depth.map((total, row) => total - values[row]),
      ) > 0,
  );
  return rising.length >= MIN_RISING_SHARE * probed.length;
}

/** What is known of a table's counts, beside their values. */
export interface Counting {
  /** The depth that the reader took over all genes. */
  known?: Depths;
  /** Whether the user asked for counts per million. */
  isDeclared: boolean;
  isSeries: boolean;
  /** The names of the columns that will be variables. */
  chosen: ReadonlySet<string>;
  /** The condition and the batches, in each of which the genes have shares of their own. */
  groupings: readonly Column[];
}

/** The cells of as many of the groupings as leave enough rows in each. */
function strataOf(groupings: readonly Column[], rows: number): Int32Array {
  return groupings.reduce((strata, { values }) => {
    const cells = new Map<string, number>();
    const finer = strata.map((code, row) => {
      const cell = `${code} ${values[row]}`;
      return cells.get(cell) ?? cells.set(cell, cells.size).size - 1;
    });
    return cells.size * ROWS_PER_STRATUM <= rows ? finer : strata;
  }, new Int32Array(rows));
}

/** Whether one of the `columns` is what the genes have in common. It is then their cause, and no depth is hidden. */
function hasExposure(
  columns: readonly Column[],
  genes: readonly Column[],
  weighted: Float64Array,
  strata: Int32Array,
): boolean {
  const agreements = columns.map(({ values }) => correlation(values, weighted) || 0);
  const best = columns[agreements.indexOf(Math.max(...agreements))];
  const others = genes.filter((gene) => gene !== best).map(({ values }) => values);
  return best !== undefined && isExposure(best.values, others, strata);
}

/** The count matrix among the measurements, if they are one. */
export function findCounts(measured: readonly Column[], counting: Counting): CountMatrix | undefined {
  const { known, isDeclared, isSeries, chosen, groupings } = counting;
  if (!known && measured.length < MIN_GENES) return undefined;
  const counts = measured.filter(holdsCounts);
  if (counts.length === 0 || counts.length < MIN_COUNT_SHARE * measured.length) return undefined;
  const all = rowTotals(counts);
  // A column of totals is no gene.
  const sums = known ? [] : counts.filter(({ values }) => values.every((value, row) => 2 * value === all[row]));
  const genes = counts.filter((column) => !sums.includes(column));
  const totals = known?.totals ?? (sums.length > 0 ? rowTotals(genes) : all);
  const matrixOf = (depth: Float64Array): CountMatrix => ({ genes: new Set(namesOf(genes)), totals, depth });
  if (isDeclared) return matrixOf(totals);
  // Daily cases in each region, or the volumes of stocks, are counts with no depth.
  if (!known && ((isSeries && genes.length <= MAX_PANEL) || !looksCounted(genes, totals))) return undefined;
  const weighted = known?.weighted ?? rowTotals(genes, weightOfGene);
  const panel = known ? known.panel : genes.map(({ values }) => values);
  if (!panel || panel.length > MAX_PANEL) return matrixOf(weighted);
  const causes = measured.filter((column) => chosen.has(column.name) && !sums.includes(column));
  const strata = strataOf(groupings, totals.length);
  if (!known && hasExposure(causes, genes, weighted, strata)) return undefined;
  return matrixOf(drawDepth(panel, weighted, strata));
}

/** Each count as if its sample had the median depth, on a scale where effects add up. */
export function logCounts({ depth }: CountMatrix): (counts: Float64Array) => Float64Array {
  const depths = depth.filter((total) => total > 0).sort();
  const scales = depth.map((total) => depths[depths.length >> 1] / total);
  return (counts) => {
    const values = new Float64Array(counts.length);
    for (let row = 0; row < counts.length; row++)
      if (counts[row] !== 0) values[row] = Math.log2(1 + counts[row] * scales[row]);
    return values;
  };
}

/** The logarithm of the depth as a covariate, unless all samples have the same. */
export function depthCovariate({ genes, depth }: CountMatrix, notices: Notice[]): KindedColumn[] {
  const values = depth.map((total) => Math.log(total || Number.NaN));
  const [least, most] = extent(values);
  if (!(most > least)) return [];
  const message = `The table holds counts, so each sample's depth is accounted for, over all genes, chosen or not (--transform none takes the ${counted(genes.size, "column")} as ordinary numbers).`;
  notices.push({ code: "counts", message, columns: [] });
  return [{ name: DEPTH_NAME, type: "number", kind: "continuous", role: "context", fixed: true, values }];
}
