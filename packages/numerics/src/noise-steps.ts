// The row steps of a location-scale or a logistic fit, each on single columns.
import { kernels } from "./kernels.js";
import type { Panel } from "./panel.js";

/** Multiplies `noise` by the residuals, and returns the mean and the largest size of the results. */
export function scaleResiduals(noise: Panel, response: Panel, fitted: Panel): { mean: number; largest: number } {
  const out = kernels().float64(2);
  kernels().exports.scaleResiduals(noise.address, response.address, fitted.address, noise.stride, out.byteOffset);
  return { mean: out[0] / noise.rows, largest: out[1] };
}

/** out = log(|noise| + offset), for a positive offset. */
export function logSizes(out: Panel, noise: Panel, offset: number): void {
  kernels().exports.logSizes(out.address, noise.address, offset, out.rows, out.stride);
}

/** The working response of Fisher scoring for the log scale under a Laplace law, with sizes capped at `most`. */
export function scoringTarget(out: Panel, logScale: Panel, noise: Panel, typical: number, most: number): void {
  kernels().exports.scoringTarget(out.address, logScale.address, noise.address, typical, most, out.rows, out.stride);
}

/** Shrinks the weight of each row whose noise is past `limit`, in proportion. */
export function dampOutliers(weights: Panel, noise: Panel, limit: number): void {
  kernels().exports.dampOutliers(weights.address, noise.address, limit, weights.stride);
}

/**
 * Writes three columns to `out`: the chances that these log odds give, held within `limit`; and the working response and the
 * roots of the weights of Newton's next step. Returns the log-likelihood of the 0 or 1 in `outcome`.
 */
export function logisticStep(out: Panel, logOdds: Panel, outcome: Panel, limit: number): number {
  const { address, rows, stride } = out;
  const [working, roots] = [address + stride, address + 2 * stride];
  return kernels().exports.logisticStep(address, working, roots, logOdds.address, outcome.address, limit, rows, stride);
}
