// Transforms for counts and expression levels.

import type { NoticeCode } from "@causeflow/core";
import { extent, InputError, listed, type Notice, present } from "@causeflow/core";
import { mean, variance } from "@causeflow/numerics";
import { type Column, namesOf } from "@causeflow/read";
import { type CountMatrix, logCounts, rowTotals } from "./counts.js";
import type { TableTransform } from "./options.js";
import { areShares, drawWholes } from "./shares.js";

const MILLION = 1e6;

export type Rescaled = Column & { readonly applied?: string; readonly noiseShare?: number };
/** Transforms one of the measured columns, in a way that owes nothing to which others are chosen. */
export type Rescaler = (column: Column) => Rescaled;

export function refuseNegatives(measured: readonly Column[], transform: string): void {
  const negative = measured.filter(({ values }) => extent(values)[0] < 0);
  if (negative.length > 0) {
    throw new InputError(
      `--transform ${transform} needs counts or levels, but there are negative values in ${listed(namesOf(negative))}. The data may be on a log scale already.`,
    );
  }
}

export function toLogs(column: Column, offset = Number(column.values.includes(0))): Rescaled {
  return { ...column, values: column.values.map((value) => Math.log2(value + offset)), applied: "log" };
}

/** How the `measured` columns are rescaled, if at all. `depth` is the reader's, where it kept only some genes. */
export function rescalerOf(
  measured: readonly Column[],
  transform: TableTransform,
  matrix: CountMatrix | undefined,
  depth: Float64Array | undefined,
  notices: Notice[],
): Rescaler | undefined {
  const say = (code: NoticeCode, result: string): void => {
    notices.push({ code, message: `Each measurement was turned into ${result}.`, columns: [] });
  };
  if (transform === "log") {
    // One offset for all, or the columns' variances could not be compared.
    const offset = Number(measured.some(({ values }) => values.includes(0)));
    say(transform, `log2(value${offset ? " + 1" : ""})`);
    return (column) => toLogs(column, offset);
  }
  if (transform === "cpm" || transform === "log-cpm") {
    const totals = matrix?.totals ?? depth ?? rowTotals(measured);
    const quantity = "counts per million of the sample's total";
    say(transform, transform === "cpm" ? quantity : `log2(${quantity} + 1)`);
    return (column) => {
      const scaled = { ...column, values: column.values.map((count, row) => (count / totals[row]) * MILLION) };
      return { ...(transform === "cpm" ? scaled : toLogs(scaled, 1)), applied: transform };
    };
  }
  if (!matrix) return undefined;
  say("log-counts", "log2(1 + its count at the median depth)");
  const scale = logCounts(matrix);
  return (column) =>
    matrix.genes.has(column.name) ? { ...column, values: scale(column.values), applied: "log-counts" } : column;
}

/** Turns shares of a whole into amounts, if that is what the `measured` columns are. */
export function amountsOf(measured: readonly Column[], notices: Notice[]): Rescaler | undefined {
  if (!areShares(measured)) return undefined;
  const message =
    "The columns are shares of a whole, which would link them all, so each row was multiplied by a draw of its whole's size (--transform none takes them as they are).";
  notices.push({ code: "amounts", message, columns: [] });
  const wholes = drawWholes(measured);
  return (column) => ({
    ...column,
    values: column.values.map((share, row) => share * wholes[row]),
    applied: "amounts",
  });
}

/** A rescaled gene with its counting noise: under Poisson's law, about the count times the squared step down from it. */
export function withNoise(gene: Column, rescaler: Rescaler): Rescaled {
  const scaled = rescaler(gene);
  const lower = rescaler({ ...gene, values: gene.values.map((count) => Math.max(0, count - 1)) }).values;
  const noises = scaled.values.map((value, row) => gene.values[row] * (value - lower[row]) ** 2);
  // Rounded, so that the order of the rows makes no difference.
  return { ...scaled, noiseShare: Math.fround(mean(present(noises)) / variance(present(scaled.values))) || 0 };
}
