import { CALIBRATION } from "@causeflow/core";
import { withPanels } from "./kernels.js";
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

/** The sum of the logarithms of each value's window (Vasicek, 1976), in standard deviations. */
function logSpacings(sorted: Readonly<Float64Array>, deviation: number): number {
  const last = sorted.length - 1;
  const reach = Math.round(REACH_PER_ROOT_ROW * Math.sqrt(sorted.length));
  const unit = 1 / deviation;
  let sum = 0;
  let product = 1;
  for (let index = 0; index <= last; index++) {
    // Windows narrow towards the ends, or the extremes' chance positions would count many times over.
    const span = Math.min(reach, 1 + (Math.min(index, last - index) >> 1));
    const width = unit * (sorted[Math.min(last, index + span)] - sorted[Math.max(0, index - span)]);
    product *= Math.max(width, LEAST_SPACING * span);
    // One logarithm serves many spacings.
    if ((index & 31) === 31) {
      sum += Math.log(product);
      product = 1;
    }
  }
  return sum + Math.log(product);
}

/** By the number of rows, which missing cells make many. */
const normalSpacings = new Map<number, number>();

/** Rows times how much less entropy the sample has than a normal one of its variance. */
function spacingGain(sorted: Readonly<Float64Array>, deviation: number): number {
  let ofNormal = normalSpacings.get(sorted.length);
  if (ofNormal === undefined) {
    const grid = normalGrid(sorted.length);
    ofNormal = logSpacings(grid, Math.sqrt(dot(grid, grid) / grid.length) || 1);
    normalSpacings.set(sorted.length, ofNormal);
  }
  return ofNormal - logSpacings(sorted, deviation);
}

/** The log-likelihood, in nats, that a column seems to gain from its own shape over a normal law's. */
export function rawShapeGain(column: Panel): number {
  const deviation = Math.sqrt(momentsOf(column).variance) || 1;
  return withSorted(column.column(0), (sorted) => spacingGain(sorted, deviation));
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
export function entropyOf(column: Panel): number {
  const ofNormal = Math.log(2 * Math.PI * Math.E * Math.max(momentsOf(column).variance, LEAST_SPACING ** 2)) / 2;
  return ofNormal - rawShapeGain(column) / column.rows;
}

/** The same for values of any size. */
export function spacingEntropy(values: Float64Array): number {
  const spread = Math.log(variance(values) || 1) / 2;
  return spread + withPanels(() => entropyOf(Panel.of([standardize(values)])));
}
