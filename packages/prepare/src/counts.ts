// Count matrices, as sequencers give them. A sample's depth scales all its counts, and so is a cause of every gene.

import { counted, type Notice } from "@causeflow/core";
import { mean, variance } from "@causeflow/numerics";
import {
  allPresent,
  type Column,
  correlation,
  type Depths,
  depthWeight,
  extent,
  namesOf,
  present,
  tally,
} from "@causeflow/read";
import type { KindedColumn } from "./frame.js";

/** Fewer columns of counts than this are ordinary variables. */
const MIN_GENES = 20;
/** A matrix may have a few other measurements beside it. */
const MIN_COUNT_SHARE = 0.8;
/** From this many on, nothing but an instrument makes the columns. */
const PLAIN_GENES = 200;
/** The columns that are looked at closely. */
const PROBED_GENES = 200;
/** Counting alone gives a variance equal to the mean; codes and scales mostly have less. */
const MIN_DISPERSION = 0.9;
/** Genotypes and scales end below this. */
const MIN_LARGEST = 6;
/** With no depth behind them, half of the columns would rise with the total of the others. */
const MIN_RISING_SHARE = 0.85;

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
    for (let row = 0; row < values.length; row++) totals[row] += weight * values[row] || 0;
  }
  return totals;
}

function weightOfGene(counts: Float64Array): number {
  let total = 0;
  for (let row = 0; row < counts.length; row++) total += counts[row] || 0;
  return depthWeight(total, counts.length);
}

function holdsCounts({ values }: Column): boolean {
  return allPresent(values, (value) => value >= 0 && Number.isInteger(value));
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
  if (genes.length >= PLAIN_GENES) return true;
  const rising = probed.filter(
    ({ values }) =>
      correlation(
        values,
        depth.map((total, row) => total - values[row]),
      ) > 0,
  );
  return rising.length >= MIN_RISING_SHARE * probed.length;
}

/**
 * The count matrix among the measurements, if they are one. `known` is the depth that the reader took over all genes,
 * and `isDeclared` says that the user asked for counts per million.
 */
export function findCounts(
  measured: readonly Column[],
  known: Depths | undefined,
  isDeclared: boolean,
  isSeries: boolean,
): CountMatrix | undefined {
  if (!known && measured.length < MIN_GENES) return undefined;
  const counts = measured.filter(holdsCounts);
  if (counts.length === 0 || counts.length < MIN_COUNT_SHARE * measured.length) return undefined;
  const matrixOf = (genes: readonly Column[], { totals, weighted }: Depths): CountMatrix => ({
    genes: new Set(namesOf(genes)),
    totals,
    depth: isDeclared ? totals : weighted,
  });
  if (known) return matrixOf(counts, known);
  const totals = rowTotals(counts);
  // A column of totals is no gene.
  const genes = counts.filter(({ values }) => !values.every((value, row) => 2 * value === totals[row]));
  const depth = genes.length < counts.length ? rowTotals(genes) : totals;
  // Daily cases in each region, or the volumes of stocks, are counts with no depth.
  const isMatrix = isDeclared || ((!isSeries || genes.length >= PLAIN_GENES) && looksCounted(genes, depth));
  return isMatrix ? matrixOf(genes, { totals: depth, weighted: rowTotals(genes, weightOfGene) }) : undefined;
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
