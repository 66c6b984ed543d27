import { explainedBySmooth, orthonormalize, type Panel, smoothFunctions, withPanels } from "@causeflow/numerics";

/** Location, spread, skew and tails. Finer features would mostly see a sharp-edged noise blurred by a good fit. */
const FEATURES = 4;
/** In standard deviations. */
const BANDWIDTH = 2;

/** Orthonormal kernel features of a standardized column. */
export function smoothFeatures(column: Panel, bandwidth: number): Panel {
  const panel = smoothFunctions(column, FEATURES, bandwidth);
  return panel.slice(1, orthonormalize(panel).length);
}

export interface Dependence {
  /** A low-rank normalized HSIC, less what chance gives: from 0 to 1. */
  size: number;
  /** The same in standard errors, as a measure. */
  clarity: number;
}

/** Between some `smoothFeatures` and a standardized column. */
export function dependenceOf(features: Panel, column: Panel): Dependence {
  const [{ energy, rank }] = withPanels(() =>
    explainedBySmooth(smoothFunctions(column, FEATURES, BANDWIDTH), [features]),
  );
  const degrees = rank * features.columns;
  const excess = column.rows * energy - degrees;
  return {
    size: Math.max(0, excess / column.rows / FEATURES),
    clarity: Math.asinh(Math.max(0, excess) / Math.sqrt(2 * degrees) || 0) / 2,
  };
}

/** A normalized HSIC as a measure. */
export const sizeMeasure = ({ size }: Dependence): number => Math.log1p(400 * size) / 2;

/** A statistic in standard errors as a measure: about 1 at 4. */
export const clarityOf = (errors: number): number => Math.asinh(errors / 3);
