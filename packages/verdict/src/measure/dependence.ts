import { evenlySpread } from "@causeflow/core";
import { crossProduct, dot, gaussianEigenfunctions, orthonormalize, Panel, standardize } from "@causeflow/numerics";

/** Location, spread, skew and tails. Finer features would mostly see a sharp-edged noise blurred by a good fit. */
const FEATURES = 4;
/** In standard deviations. */
const BANDWIDTH = 2;

/** Orthonormal kernel features of a standardized column. */
export function smoothFeatures(column: ArrayLike<number>, bandwidth = BANDWIDTH): Panel {
  const panel = Panel.filled(column.length, 1 + FEATURES, 1);
  panel.set(1, column);
  gaussianEigenfunctions(panel.slice(2), panel.slice(1, 2), bandwidth);
  return panel.slice(1, orthonormalize(panel).length);
}

export interface Dependence {
  /** A low-rank normalized HSIC, less what chance gives: from 0 to 1. */
  size: number;
  /** The same in standard errors, as a measure. */
  clarity: number;
}

export function dependenceOf(first: Panel, second: Panel): Dependence {
  const products = crossProduct(first, second);
  const excess = first.rows * dot(products, products) - products.length;
  return {
    size: Math.max(0, excess / first.rows / FEATURES),
    clarity: Math.asinh(Math.max(0, excess) / Math.sqrt(2 * products.length) || 0) / 2,
  };
}

/** A normalized HSIC as a measure. */
export const sizeMeasure = ({ size }: Dependence): number => Math.log1p(400 * size) / 2;

/** A statistic in standard errors as a measure: about 1 at 4. */
export const clarityOf = (errors: number): number => Math.asinh(errors / 3);

/** More rows than this change these measures little. */
export const MEASURED_ROWS = 3000;

/** The rows that none of the columns lacks, thinned evenly to `MEASURED_ROWS`. */
export function sampledRows(columns: readonly Float64Array[]): Int32Array {
  const complete = new Int32Array(columns[0].length);
  let count = 0;
  for (let row = 0; row < complete.length; row++) {
    let sum = 0;
    for (let at = 0; at < columns.length; at++) sum += columns[at][row];
    if (!Number.isNaN(sum)) complete[count++] = row;
  }
  return evenlySpread(complete.subarray(0, count), MEASURED_ROWS);
}

/** A column on those rows, standardized. */
export function standardOn(column: ArrayLike<number>, rows: Int32Array): Float64Array {
  const values = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) values[at] = column[rows[at]];
  return standardize(values);
}
