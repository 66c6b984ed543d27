// effect = curve[k](cause) + exp(logScale[k] + spread(cause)) * noise, for mechanism k, or else the row is an outlier.

import type { Family } from "./family.js";
import type { NoiseLaw } from "./noise-law.js";
import type { Shares } from "./shares.js";
import type { Curve } from "./smoother.js";
import { type Design, evaluate, type Spline } from "./spline.js";

/** Standardized rows in ascending order of the cause, with their basis. */
export interface Problem {
  x: Float64Array;
  y: Float64Array;
  spline: Spline;
  design: Design;
}

/** What the noise may be, beyond Gaussian with one scale. */
export interface Freedom {
  /** The scale varies with the cause. */
  spread?: boolean;
  /** Each mechanism has its own scale. */
  scales?: boolean;
  /** The law is learned. */
  law?: boolean;
}

export interface Mixture extends Shares {
  family: Family;
  logScales: number[];
  /** How the log of the noise's scale changes with the cause; absent where it does not. */
  spread?: Curve;
  law: NoiseLaw;
}

/** What a mixture makes of some rows. The lists have one array for each mechanism. */
export interface Posterior {
  heights: Float64Array[];
  /** exp(spread) at each row. */
  stretch: Float64Array;
  /** Divided by their scale. */
  residuals: Float64Array[];
  /** The probability that the mechanism made the row. The rest of a row's probability is that of an outlier. */
  memberships: Float64Array[];
  logLikelihood: number;
}

export interface Fit {
  mixture: Mixture;
  posterior: Posterior;
  freedom: Freedom;
  /** The log likelihood, less the cost of the model's freedom. */
  evidence: number;
}

/** Outliers follow a Cauchy law of this scale, in standardized units: wider than the data, and with room for any value. */
const OUTLIER_SCALE = 2;
/** The noise may vary 20,000-fold along the cause. */
const MAX_SPREAD = 5;

/** EM's expectation step. */
export function explain(mixture: Mixture, design: Design, y: Float64Array): Posterior {
  const { family, shares, outlierShare, logScales, spread, law } = mixture;
  const heights = family.curves.map((curve) => evaluate(design, curve));
  const stretch = spread
    ? evaluate(design, spread.coefficients).map((log) => Math.exp(Math.max(-MAX_SPREAD, Math.min(MAX_SPREAD, log))))
    : new Float64Array(y.length).fill(1);
  const totals = new Float64Array(y.length);
  const [residuals, memberships] = [0, 1].map(() => heights.map(() => new Float64Array(y.length)));
  heights.forEach((height, k) => {
    const [scale, share] = [Math.exp(logScales[k]), shares[k] * (1 - outlierShare)];
    const [residual, membership] = [residuals[k], memberships[k]];
    for (let row = 0; row < y.length; row++) {
      const precision = 1 / (scale * stretch[row]);
      residual[row] = (y[row] - height[row]) * precision;
      membership[row] = share * precision * law.density(residual[row]);
      totals[row] += membership[row];
    }
  });
  let logLikelihood = 0;
  for (let row = 0; row < y.length; row++) {
    totals[row] += (outlierShare * OUTLIER_SCALE) / (Math.PI * (OUTLIER_SCALE ** 2 + y[row] * y[row]));
    logLikelihood += Math.log(totals[row]);
  }
  for (const membership of memberships) for (let row = 0; row < y.length; row++) membership[row] /= totals[row];
  return { heights, stretch, residuals, memberships, logLikelihood };
}
