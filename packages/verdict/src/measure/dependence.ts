import { copyScaled, crossProduct, dot, gaussianEigenfunctions, orthonormalize, Panel } from "@causeflow/numerics";

/** Location, spread, skew and tails. Finer features would mostly see a sharp-edged noise blurred by a good fit. */
const FEATURES = 4;
/** In standard deviations. */
const BANDWIDTH = 2;

/** Orthonormal kernel features of a standardized column. */
export function smoothFeatures(column: Panel, bandwidth = BANDWIDTH): Panel {
  const panel = Panel.allocate(column.rows, 1 + FEATURES);
  panel.slice(0, 1).fill(1);
  copyScaled(panel.slice(1), column);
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
