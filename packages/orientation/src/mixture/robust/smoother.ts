import { BAND, factorSum, logDeterminant, quadraticForm, solveFactored } from "./banded.js";
import type { Design, Spline } from "./spline.js";

export interface Curve {
  coefficients: Float64Array;
  /** The effective number of parameters. */
  degrees: number;
  roughness: number;
  /** What the curve's freedom takes off the log evidence, by Laplace's approximation. */
  cost: number;
}

/** The relative step at which the derivative of a log determinant is taken. */
const NUDGE = 1e-3;
/** From a free curve to a line, within what double precision can factor. */
const STIFFNESS_RANGE = [1e-4, 1e5] as const;

/** Weighted least squares, with `stiffness` times the roughness as a penalty. Weights are inverse variances. */
export function smooth(
  spline: Spline,
  { first, values }: Design,
  weights: Float64Array,
  targets: Float64Array,
  stiffness: number,
): Curve {
  const [gram, moments] = [new Float64Array(BAND * spline.size), new Float64Array(spline.size)];
  for (let row = 0; row < first.length; row++) {
    for (let at = 0; at < BAND; at++) {
      const weighted = weights[row] * values[BAND * row + at];
      const basis = first[row] + at;
      moments[basis] += weighted * targets[row];
      for (let gap = 0; gap <= at; gap++) gram[BAND * basis + gap] += weighted * values[BAND * row + at - gap];
    }
  }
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
  };
}

/** MacKay's update toward the stiffness with the greatest evidence, for curves that share one. */
export function nextStiffness(curves: Curve[]): number {
  const bends = curves.reduce((sum, curve) => sum + Math.max(curve.degrees - 2, NUDGE), 0);
  const roughness = curves.reduce((sum, curve) => sum + curve.roughness, 0);
  return Math.min(STIFFNESS_RANGE[1], Math.max(STIFFNESS_RANGE[0], bends / roughness));
}
