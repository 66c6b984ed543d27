import { CALIBRATION, cached } from "@causeflow/core";
import { kernels, withPanels } from "./kernels.js";
import { standardize, variance } from "./moments.js";
import { Panel } from "./panel.js";
import { momentsOf } from "./panel-math.js";
import { normalGrid } from "./ranks.js";
import { withSorted } from "./sort.js";
import { dot } from "./vectors.js";

/** A departure from normality must exceed this many of its standard errors to count at all. */
const SIGNIFICANCE = 3;
/** The narrowest gap between neighbours that counts, in standard deviations. */
const LEAST_SPACING = 1e-6;
/** Windows reach this far to either side: wide enough to be steady, narrow enough to see a sharp edge. */
const REACH_PER_ROOT_ROW = 0.7;

function logSpacings(values: ArrayLike<number>, deviation: number): number {
  const reach = Math.round(REACH_PER_ROOT_ROW * Math.sqrt(values.length));
  return withSorted(values, ({ byteOffset, length }) =>
    kernels().exports.logSpacings(byteOffset, length, reach, 1 / deviation, LEAST_SPACING),
  );
}

/** By the number of rows, which missing cells make many. */
const normalSpacings = new Map<number, number>();

/** The log-likelihood, in nats, that a column seems to gain from its own shape over a normal law's of its variance. */
export function rawShapeGain(column: Panel): number {
  const ofNormal = cached(normalSpacings, column.rows, (rows) => {
    const grid = normalGrid(rows);
    return logSpacings(grid, Math.sqrt(dot(grid, grid) / rows) || 1);
  });
  return ofNormal - logSpacings(column.column(0), Math.sqrt(momentsOf(column).variance) || 1);
}

/** The same with chance departures counted as none, so that on Gaussian data the noise of the estimate decides nothing. */
export function shapeGain(column: Panel): number {
  const { mean, meanPerRootRow, deviation, deviationPerRootRow } = CALIBRATION.entropy;
  const root = Math.sqrt(column.rows);
  const gain = rawShapeGain(column) - mean - meanPerRootRow * root;
  const threshold = SIGNIFICANCE * (deviation + deviationPerRootRow * root);
  return gain > threshold ? gain - threshold ** 2 / gain : 0;
}

/** Differential entropy, up to a bias set by the rows. */
export function spacingEntropy(values: Float64Array): number {
  return withPanels(() => {
    const column = Panel.of([standardize(values)]);
    const ofNormal = Math.log(2 * Math.PI * Math.E * Math.max(momentsOf(column).variance, LEAST_SPACING ** 2)) / 2;
    return Math.log(variance(values) || 1) / 2 + ofNormal - rawShapeGain(column) / column.rows;
  });
}
