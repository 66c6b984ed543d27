// The maximization step for the noise's scale: one step of Fisher scoring on its logarithm.

import { sum } from "@causeflow/core";
import type { Fit, Mixture, Problem } from "./model.js";
import type { NoiseLaw } from "./noise-law.js";
import { FIRST_STIFFNESS, nextStiffness, smooth } from "./smoother.js";

/** A mechanism cannot collapse onto a few rows: its noise is at least this, in standardized units. */
const MIN_LOG_SCALE = Math.log(0.003);
/** Bounds on a step up in the log scale, which is where Fisher scoring overshoots: for a mechanism, and at one row. */
const MAX_STEP = 1;
const MAX_ROW_STEP = 8;

/** `scores` holds the law's score at each residual. */
export function stepScales(
  { spline, design, y }: Problem,
  { mixture, posterior, freedom }: Fit,
  law: NoiseLaw,
  scores: Float64Array[],
): Pick<Mixture, "logScales" | "spread"> {
  // Fitted curves lie closer to the rows than the true ones do.
  const optimism = 1 / Math.max(0.5, 1 - mixture.family.degrees / y.length);
  const [weights, pulls] = [new Float64Array(y.length), new Float64Array(y.length)];
  const gradients = posterior.memberships.map((membership, k) => {
    const [residual, score] = [posterior.residuals[k], scores[k]];
    let gradient = 0;
    for (let row = 0; row < y.length; row++) {
      const pull = law.stride * membership[row] * (optimism * residual[row] * score[row] - 1);
      weights[row] += membership[row] * law.scaleInformation;
      pulls[row] += pull;
      gradient += pull;
    }
    return gradient;
  });
  const common = sum(gradients) / (sum(weights) + 1);
  const logScales = mixture.logScales.map((logScale, k) => {
    const step = freedom.scales ? gradients[k] / (sum(posterior.memberships[k]) * law.scaleInformation + 1) : common;
    return Math.max(MIN_LOG_SCALE, logScale + Math.min(MAX_STEP, step));
  });
  if (!freedom.spread) return { logScales };
  const targets = pulls.map(
    (pull, row) => Math.log(posterior.stretch[row]) + Math.min(MAX_ROW_STEP, pull / (weights[row] || 1) - common),
  );
  const stiffness = mixture.spread ? nextStiffness([mixture.spread]) : FIRST_STIFFNESS;
  return { logScales, spread: smooth(spline, design, weights, targets, stiffness) };
}
