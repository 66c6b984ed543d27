import { BAND, factorSum, logDeterminant, quadraticForm, solveFactored } from "@causeflow/numerics";
import type { Design, Spline } from "./spline.js";

export interface Curve {
  coefficients: Float64Array;
  /** The effective number of parameters. */
  degrees: number;
  roughness: number;
  /** What the curve's freedom takes off the log evidence, by Laplace's approximation. */
  cost: number;
  /** The part of `cost` that does not depend on the coefficients: the log of how far the data narrowed the prior. */
  volume: number;
}

/** The relative step at which the derivative of a log determinant is taken. */
const NUDGE = 1e-3;
const NEGLIGIBLE_WEIGHT = 1e-9;
/** Lets a curve bend a few times. */
export const FIRST_STIFFNESS = 3;
/** From a free curve to a line, within what double precision can factor. */
const STIFFNESS_RANGE = [1e-4, 1e5] as const;

/** The normal equations. The fit spends most of its time here, hence the loop written out. */
function accumulate({ first, values }: Design, size: number, weights: Float64Array, targets: Float64Array) {
  const [gram, moments] = [new Float64Array(BAND * size), new Float64Array(size)];
  for (let row = 0; row < first.length; row++) {
    const weight = weights[row];
    if (weight < NEGLIGIBLE_WEIGHT) continue;
    const basis = first[row];
    const at = BAND * basis;
    const a = values[BAND * row];
    const b = values[BAND * row + 1];
    const c = values[BAND * row + 2];
    const d = values[BAND * row + 3];
    const pull = weight * targets[row];
    moments[basis] += pull * a;
    moments[basis + 1] += pull * b;
    moments[basis + 2] += pull * c;
    moments[basis + 3] += pull * d;
    gram[at] += weight * a * a;
    gram[at + 4] += weight * b * b;
    gram[at + 5] += weight * b * a;
    gram[at + 8] += weight * c * c;
    gram[at + 9] += weight * c * b;
    gram[at + 10] += weight * c * a;
    gram[at + 12] += weight * d * d;
    gram[at + 13] += weight * d * c;
    gram[at + 14] += weight * d * b;
    gram[at + 15] += weight * d * a;
  }
  return { gram, moments };
}

/** Weighted least squares, with `stiffness` times the roughness as a penalty. Weights are inverse variances. */
export function smooth(
  spline: Spline,
  design: Design,
  weights: Float64Array,
  targets: Float64Array,
  stiffness: number,
): Curve {
  const { gram, moments } = accumulate(design, spline.size, weights, targets);
  const prior = spline.ridge.map((ridge, at) => ridge + stiffness * spline.roughness[at]);
  const factor = factorSum(prior, 1, gram);
  const coefficients = solveFactored(factor, moments);
  const [before, after, nudged] = [factorSum(prior, 0, gram), factor, factorSum(prior, 1 + NUDGE, gram)].map(
    logDeterminant,
  );
  return {
    coefficients,
    degrees: (nudged - after) / NUDGE,
    roughness: Math.max(0, quadraticForm(spline.roughness, coefficients)),
    cost: (quadraticForm(prior, coefficients) + after - before) / 2,
    volume: (after - before) / 2,
  };
}

/** MacKay's update toward the stiffness with the greatest evidence, for curves that share one. */
export function nextStiffness(curves: Curve[], freeShare = 1): number {
  const bends = curves.reduce((sum, curve) => sum + Math.max(curve.degrees - 2, NUDGE), 0);
  const roughness = curves.reduce((sum, curve) => sum + curve.roughness, 0);
  return Math.min(STIFFNESS_RANGE[1], Math.max(STIFFNESS_RANGE[0], (freeShare * bends) / roughness));
}
