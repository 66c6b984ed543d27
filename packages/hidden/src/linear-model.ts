// A sparse linear graph with dense hidden factors: x = B x + L f + noise. EM on the correlations fits it, and a search
// for B between rounds makes that structural EM (Friedman, 1997).
import { dot, principalAxes, subtract, whiteningOf } from "@causeflow/numerics";
import type { Correlations } from "./correlations.js";

/** No column is taken to have less noise than this share of its variance. */
const LEAST_NOISE = 1e-4;

/** One variable's equation. */
export interface Equation {
  parents: readonly number[];
  slopes: Float64Array;
  loadings: Float64Array;
  noise: number;
}

/** For each factor, its covariance with every variable. The factors are uncorrelated, with variance 1. */
export type Reach = Float64Array[];

export interface LinearModel {
  equations: Equation[];
  reach: Reach;
  /** Of the variables alone, in nats, up to a constant. */
  logLikelihood: number;
}

/** For each factor, its loading on every variable in units of that variable's noise. */
export function scaledLoadings({ equations, reach }: LinearModel): Float64Array[] {
  return reach.map((_, f) => Float64Array.from(equations, ({ loadings, noise }) => loadings[f] / Math.sqrt(noise)));
}

/** The covariance of two variables given the factors. */
export function partialCovariance({ matrix, members }: Correlations, reach: Reach, a: number, b: number): number {
  let covariance = matrix[a * members.length + b];
  for (const factor of reach) covariance -= factor[a] * factor[b];
  return a === b ? Math.max(LEAST_NOISE, covariance) : covariance;
}

/** The rows of the inverse of a symmetric matrix's Cholesky factor, and half the matrix's log determinant. */
export function whitener(
  size: number,
  entry: (a: number, b: number) => number,
): { rows: Float64Array[]; logRoot: number } {
  const factor = new Float64Array(size * size);
  for (let a = 0; a < size; a++) for (let b = 0; b <= a; b++) factor[a * size + b] = entry(a, b);
  const whitening = whiteningOf(factor, size);
  const rows = Array.from({ length: size }, () => new Float64Array(size));
  let logRoot = 0;
  for (let b = 0; b < size; b++) {
    logRoot += Math.log(factor[b * size + b]);
    for (let a = b; a < size; a++) rows[a][b] = whitening[b * size + a];
  }
  return { rows, logRoot };
}

/** The sum of `vectors`, weighted. */
export function blend(
  weights: ArrayLike<number>,
  vectors: readonly Float64Array[],
  length = vectors[0].length,
): Float64Array {
  const sum = new Float64Array(length);
  for (let at = 0; at < vectors.length; at++) if (weights[at] !== 0) subtract(sum, -weights[at], vectors[at]);
  return sum;
}

function equationOf(correlations: Correlations, reach: Reach, child: number, parents: readonly number[]): Equation {
  const covariance = (a: number, b: number): number => partialCovariance(correlations, reach, a, b);
  const { rows } = whitener(parents.length, (a, b) => covariance(parents[a], parents[b]) + (a === b ? LEAST_NOISE : 0));
  const withChild = new Float64Array(parents.map((parent) => covariance(parent, child)));
  const slopes = blend(
    rows.map((row) => dot(row, withChild)),
    rows,
    parents.length,
  );
  const direct = (factor: Float64Array): number =>
    parents.reduce((rest, parent, at) => rest - slopes[at] * factor[parent], factor[child]);
  const noise = Math.max(LEAST_NOISE, covariance(child, child) - dot(slopes, withChild));
  return { parents, slopes, loadings: new Float64Array(reach.map(direct)), noise };
}

/** One round of parameter-expanded EM (Liu, Rubin and Wu, 1998). */
export function improve(
  correlations: Correlations,
  reach: Reach,
  parents: readonly (readonly number[])[],
): LinearModel {
  const { matrix, rows } = correlations;
  const size = parents.length;
  const equations = parents.map((own, child) => equationOf(correlations, reach, child, own));
  const precision = whitener(reach.length, (f, g) =>
    equations.reduce((sum, { loadings, noise }) => sum + (loadings[f] * loadings[g]) / noise, Number(f === g)),
  );
  // The weights that turn a row of the variables into evidence about each factor.
  const pulls = reach.map((_, factor) => {
    const pull = new Float64Array(size);
    for (const [child, { parents: own, slopes, loadings, noise }] of equations.entries()) {
      pull[child] += loadings[factor] / noise;
      for (let at = 0; at < own.length; at++) pull[own[at]] -= (slopes[at] * loadings[factor]) / noise;
    }
    return pull;
  });
  const weights = precision.rows.map((row) => blend(row, pulls));
  const moved = weights.map((own) => own.map((_, a) => dot(matrix.subarray(a * size, (a + 1) * size), own)));
  const spread = whitener(reach.length, (f, g) => dot(weights[f], moved[g]) + Number(f === g));
  const misfit = equations.reduce(
    (sum, { loadings, noise }) => sum + Math.log(noise) + dot(loadings, loadings) / noise,
    0,
  );
  const explained = weights.reduce((sum, own, factor) => sum + dot(own, moved[factor]), 0);
  return {
    equations,
    reach: spread.rows.map((row) => blend(row, moved)),
    logLikelihood: (-rows / 2) * (misfit + 2 * precision.logRoot - explained),
  };
}

/** In nats: EM stops once a round gains less. */
const SETTLED = 0.3;
const MAX_ROUNDS = 25;

export function fitLinearModel(
  correlations: Correlations,
  start: Reach,
  parents: readonly (readonly number[])[],
): LinearModel {
  let model = improve(correlations, start, parents);
  for (let round = 0; round < MAX_ROUNDS && start.length > 0; round++) {
    const next = improve(correlations, model.reach, parents);
    const gain = next.logLikelihood - model.logLikelihood;
    if (gain > 0) model = next;
    if (!(gain > SETTLED)) break;
  }
  return model;
}

/** A start must leave every variable some noise. */
const START_SHARE = 0.85;

/** The covariances of all the variables given the factors, row-major. */
export function partialCovariances(correlations: Correlations, reach: Reach): Float64Array {
  const { length: size } = correlations.members;
  const partial = correlations.matrix.slice();
  for (let a = 0; a < size; a++) {
    const row = partial.subarray(a * size, (a + 1) * size);
    for (const factor of reach) subtract(row, factor[a], factor);
    row[a] = Math.max(LEAST_NOISE, row[a]);
  }
  return partial;
}

/** A start for one more factor: the leading principal component of what `known` leaves. */
export function nextComponent(correlations: Correlations, known: Reach): Float64Array {
  const [{ variance, direction }] = principalAxes(
    partialCovariances(correlations, known),
    correlations.members.length,
    1,
  );
  return direction.map((entry) => START_SHARE * Math.sqrt(Math.max(0, variance)) * entry);
}
