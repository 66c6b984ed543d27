// Least squares within conditions: each level has its own mean, so no difference between levels can bend a slope.
import { gram, invertInPlace, Panel, withPanels } from "@causeflow/numerics";
import type { Grouping } from "./grouping.js";

/** Keeps a slope finite where its column is constant within levels: a floor, and single precision's share of the rows. */
const RIDGE = 0.1;
const RIDGE_PER_ROW = 1e-5;

/** A column in the order of a grouping, less the mean of each group. */
export interface Centred {
  values: Float32Array;
  means: Float64Array;
}

export interface Solution {
  /** Positions among the design's columns. */
  used: readonly number[];
  slopes: number[];
  /** The slopes' covariance, for a noise of variance 1. */
  inverse: number[][];
  /** The sum of squares that they explain. */
  explained: number;
}

export function centre(column: Float32Array, { rows, starts, levels }: Grouping, inOrder = false): Centred {
  const [values, means] = [new Float32Array(rows.length), new Float64Array(levels.length)];
  for (let group = 0; group < levels.length; group++) {
    const [start, end] = [starts[group], starts[group + 1]];
    let sum = 0;
    for (let at = start; at < end; at++) {
      values[at] = column[inOrder ? at : rows[at]];
      sum += values[at];
    }
    const mean = sum / (end - start);
    for (let at = start; at < end; at++) values[at] -= mean;
    means[group] = mean;
  }
  return { values, means };
}

export function sumOfProducts(a: Float32Array, b: Float32Array, start: number, end: number): number {
  let sum = 0;
  for (let at = start; at < end; at++) sum += a[at] * b[at];
  return sum;
}

export class WithinDesign {
  readonly rows: number;
  private readonly products: Float64Array;

  constructor(
    readonly columns: readonly Centred[],
    readonly grouping: Grouping,
  ) {
    this.rows = grouping.starts[grouping.fitted];
    const fitted = columns.map(({ values }) => values.subarray(0, this.rows));
    this.products = columns.length > 0 ? withPanels(() => gram(Panel.of(fitted)).slice()) : new Float64Array(0);
  }

  /** Fits the response on any subset of the columns, with no further pass over the rows. */
  solverFor({ values }: Centred): (used: readonly number[]) => Solution {
    const { columns, products, rows } = this;
    const crossed = columns.map((column) => sumOfProducts(column.values, values, 0, rows));
    return (used) => {
      const size = used.length;
      const matrix = new Float64Array(size * size);
      for (let i = 0; i < size; i++) {
        for (let j = 0; j <= i; j++) matrix[size * i + j] = products[columns.length * used[i] + used[j]];
        matrix[size * i + i] += RIDGE + RIDGE_PER_ROW * rows;
      }
      invertInPlace(matrix, size);
      const inverse = used.map((_, i) => used.map((_, j) => matrix[size * Math.max(i, j) + Math.min(i, j)]));
      const slopes = inverse.map((row) => row.reduce((sum, entry, j) => sum + entry * crossed[used[j]], 0));
      return { used, slopes, inverse, explained: slopes.reduce((sum, slope, j) => sum + slope * crossed[used[j]], 0) };
    };
  }

  residualsOf(response: Centred, { used, slopes }: Solution): Float32Array {
    const residuals = response.values.slice();
    for (const [position, slope] of slopes.entries()) {
      const { values } = this.columns[used[position]];
      for (let at = 0; at < residuals.length; at++) residuals[at] -= slope * values[at];
    }
    return residuals;
  }
}
