import { type RowSet, spreadOut } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import {
  addProduct,
  copyScaled,
  crossProduct,
  divideRows,
  exponentiate,
  gram,
  kink,
  momentsOf,
  multiplyRows,
  Panel,
  withPanels,
} from "@causeflow/numerics";
import { fitLastColumn } from "@causeflow/regression";

/** Each parent acts on the mean through a curve of this many columns, and on the spread along its ranks. */
export const CURVE_COLUMNS = 4;
/** A fit needs this many rows for each of its columns. */
const ROWS_PER_COLUMN = 5;
const LEAST_NOISE = 1e-4;
/** A parent counts as acting on the spread from this many standard errors. */
const SIGNIFICANCE = 3;
/** The mean absolute noise is not let fall below this share of its usual size. */
const LEAST_SPREAD = 0.3;

/** What one variable says of the factors: remainder = loadings x factors + noise, on its rows. */
export interface Reading {
  rows: RowSet;
  /** The variable less its parents' part, with zeros in the other rows. */
  remainder: Float32Array;
  loadings: Float64Array;
  /** The noise's variance. */
  noise: number;
  /** One over its standard deviation in each row, with zeros in the other rows. */
  weights: Float32Array;
}

export function evenWeights(rows: RowSet, noise: number, length: number): Float32Array {
  return spreadOut(new Float32Array(rows.count).fill(noise ** -0.5), rows, length);
}

/** Weights that give the residuals variance 1 all along the ranks of each parent. */
function weightsOf(models: ModelColumns, residuals: Panel, parents: readonly number[], rows: RowSet): Float32Array {
  const [sizes, centred] = [Panel.allocate(rows.count, 1), Panel.filled(rows.count, 1, -1)];
  kink(sizes, residuals, -1);
  addProduct(centred, sizes, [1 / (momentsOf(sizes).mean || 1)]);
  const logSpread = Panel.filled(rows.count, 1, 0);
  const trend = Panel.allocate(rows.count, 1);
  const deviation = Math.sqrt(gram(centred)[0]);
  for (const parent of parents) {
    trend.set(0, models.basisOf(parent, "rank")[0] ?? new Float32Array(models.features.dataset.rows), rows.picked);
    const [product] = crossProduct(trend, centred);
    if (Math.abs(product) < SIGNIFICANCE * deviation) continue;
    addProduct(logSpread, trend, [product / rows.count]);
  }
  exponentiate(logSpread, logSpread, 1);
  const weights = Panel.filled(rows.count, 1, 1);
  divideRows(weights, weights, logSpread, LEAST_SPREAD);
  multiplyRows(sizes, sizes, weights);
  copyScaled(weights, weights, Math.max(LEAST_NOISE, gram(sizes)[0] / rows.count) ** -0.5);
  return weights.column(0).slice();
}

/** Regresses a variable on curves of its parents, and on the factors. */
export function readingOf(
  models: ModelColumns,
  trend: Float32Array,
  child: number,
  parents: readonly number[],
  factors: readonly Float64Array[],
): Reading {
  const { completeRows, context } = models.features;
  const rows = completeRows.of([child, ...parents]);
  const curves = parents.flatMap((parent) =>
    models.basisOf(parent, "log").slice(0, models.traitsOf(parent).categorical ? undefined : CURVE_COLUMNS),
  );
  const columns = [...factors, ...context.trends, ...curves, trend];
  if (rows.count < ROWS_PER_COLUMN * columns.length) {
    const nothing = new Float32Array(trend.length);
    return { rows, remainder: nothing, loadings: new Float64Array(factors.length), noise: 1, weights: nothing };
  }
  return withPanels(() => {
    const design = Panel.allocate(rows.count, 1 + columns.length);
    design.slice(0, 1).fill(1);
    for (const [at, column] of columns.entries()) design.set(1 + at, column, rows.picked);
    const { coefficients, energy } = fitLastColumn(design);
    const loadings = coefficients.slice(1, 1 + factors.length);
    const left = design.slice(columns.length);
    addProduct(left, design.slice(0, columns.length), coefficients.fill(0, 1, 1 + factors.length), -1);
    const remainder = spreadOut(left.column(0).slice(), rows, trend.length);
    addProduct(left, design.slice(1, 1 + factors.length), loadings, -1);
    const noise = Math.max(LEAST_NOISE, energy / (rows.count - columns.length));
    return {
      rows,
      remainder,
      loadings,
      noise,
      weights: spreadOut(weightsOf(models, left, parents, rows), rows, trend.length),
    };
  });
}
