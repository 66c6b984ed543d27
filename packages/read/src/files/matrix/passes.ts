// The walks through a matrix. Each keeps a few numbers for each gene or cell, and never the matrix.
import { sum } from "@causeflow/core";
import { depthWeight } from "../../depth.js";
import { Overdispersion } from "../../overdispersion.js";
import type { Watch } from "../watch.js";
import type { Matrix } from "./matrix.js";

/** The part of a matrix that is analysed. */
export interface View {
  matrix: Matrix;
  rows: number;
  /** Each cell's row, or -1 if it is left out. */
  rowOf: Int32Array;
  /** 1 for the features that count towards depth: genes that are not excluded, and no antibodies or guides. */
  isGene: Uint8Array;
  /** Each gene's `depthWeight`, once a survey has found it. */
  weights?: Float64Array;
}

export interface Survey {
  depth: Float64Array;
  /** Absent from a view's first survey. */
  weighted?: Float64Array;
  totals: Float64Array;
  isCounts: boolean;
  hasZeros: boolean;
  /** The genes that were asked for, as dense columns. */
  columns: Float64Array[];
}

/** What a value that is not zero becomes. Zero stays zero. */
export type Scale = (value: number, row: number) => number;

async function walk(
  { matrix, rowOf }: View,
  watch: Watch,
  visit: (gene: number, row: number, value: number) => void,
): Promise<void> {
  for await (const { cells, genes, values, length } of matrix.blocks(watch)) {
    for (let entry = 0; entry < length; entry++) {
      const row = rowOf[cells[entry]];
      if (row >= 0 && values[entry] !== 0) visit(genes[entry], row, values[entry]);
    }
  }
}

export async function survey(view: View, kept: readonly number[], watch: Watch): Promise<Survey> {
  const { rows, isGene, weights } = view;
  const weighted = weights && new Float64Array(rows);
  const [depth, totals] = [new Float64Array(rows), new Float64Array(isGene.length)];
  const columns = kept.map(() => new Float64Array(rows));
  const slots = new Int32Array(isGene.length).fill(-1);
  for (const [slot, gene] of kept.entries()) slots[gene] = slot;
  let isCounts = true;
  let entries = 0;
  await walk(view, watch, (gene, row, value) => {
    entries++;
    if (slots[gene] >= 0) columns[slots[gene]][row] += Number.isFinite(value) ? value : Number.NaN;
    if (!isGene[gene] || !Number.isFinite(value)) return;
    depth[row] += value;
    if (weighted) weighted[row] += weights[gene] * value;
    totals[gene] += value;
    if (value < 0 || value !== Math.floor(value)) isCounts = false;
  });
  view.weights = totals.map((total) => depthWeight(total, rows));
  return { depth, weighted, totals, isCounts, hasZeros: entries < rows * isGene.length, columns };
}

export async function overdispersions(view: View, { depth, totals }: Survey, watch: Watch): Promise<Float64Array> {
  const accumulator = new Overdispersion(depth, totals);
  await walk(view, watch, (gene, row, count) => accumulator.add(gene, row, count));
  return accumulator.scores();
}

export async function variances(view: View, scale: Scale, watch: Watch): Promise<Float64Array> {
  const [sums, squares, missing] = [0, 1, 2].map(() => new Float64Array(view.isGene.length));
  await walk(view, watch, (gene, row, stored) => {
    const value = scale(stored, row);
    if (Number.isFinite(value)) {
      sums[gene] += value;
      squares[gene] += value * value;
    } else missing[gene]++;
  });
  return sums.map((sum, gene) => {
    const rows = view.rows - missing[gene];
    return Math.fround((squares[gene] - (sum * sum) / rows) / (rows - 1)) || 0;
  });
}

/** Centred and of length 1, or all zeros. */
function toUnit(values: Float64Array): Float64Array {
  const mean = values.reduce((sum, value) => sum + (value || 0), 0) / values.length;
  const centred = values.map((value) => value - mean || 0);
  const length = Math.sqrt(centred.reduce((sum, value) => sum + value * value, 0));
  return centred.map((value) => value / length || 0);
}

/** Each gene's strongest correlation with one of the surveyed columns, given depth. */
export async function affinities(
  view: View,
  { depth, columns, isCounts }: Survey,
  watch: Watch,
): Promise<Float64Array> {
  const usual = sum(depth) / view.rows;
  const scale: Scale = isCounts ? (count, row) => Math.log1p((count * usual) / depth[row]) : (value) => value;
  const logDepth = toUnit(depth.map((total) => (isCounts ? Math.log1p(total) : 0)));
  const foci = columns.map((column) => {
    const focus = toUnit(column.map((value, row) => value && scale(value, row)));
    const slope = focus.reduce((sum, value, row) => sum + value * logDepth[row], 0);
    return toUnit(focus.map((value, row) => value - slope * logDepth[row]));
  });
  const width = 3 + foci.length;
  const moments = new Float64Array(width * view.isGene.length);
  await walk(view, watch, (gene, row, stored) => {
    const value = scale(stored, row) || 0;
    const start = width * gene;
    moments[start] += value;
    moments[start + 1] += value * value;
    moments[start + 2] += value * logDepth[row];
    for (let focus = 0; focus < foci.length; focus++) moments[start + 3 + focus] += value * foci[focus][row];
  });
  return Float64Array.from(view.isGene, (_, gene) => {
    const [sum, squares, withDepth, ...products] = moments.subarray(width * gene, width * (gene + 1));
    const spread = Math.sqrt(squares - (sum * sum) / view.rows - withDepth * withDepth);
    return Math.fround(Math.max(...products.map(Math.abs)) / spread) || 0;
  });
}
