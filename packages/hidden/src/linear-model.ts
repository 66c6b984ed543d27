// A sparse linear graph with dense hidden factors: x = B x + L f + noise. EM on the correlations fits it, and a search
// for B between rounds makes that structural EM (Friedman, 1997).

import { choleskyInPlace, dot, principalAxes, subtract, whiteningOf } from "@causeflow/numerics";
import { applied } from "@causeflow/regression";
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
  for (let f = 0; f < reach.length; f++) covariance -= reach[f][a] * reach[f][b];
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
export function blend(weights: ArrayLike<number>, vectors: readonly Float64Array[]): Float64Array {
  const sum = new Float64Array(vectors[0].length);
  for (let at = 0; at < vectors.length; at++) if (weights[at] !== 0) subtract(sum, -weights[at], vectors[at]);
  return sum;
}

/** The Cholesky factor of a family's covariances, with the child last. */
let lower = new Float64Array(0);

function equationOf(correlations: Correlations, reach: Reach, child: number, parents: readonly number[]): Equation {
  const last = parents.length;
  const size = last + 1;
  if (lower.length < size * size) lower = new Float64Array(size * size);
  for (let a = 0; a < size; a++) {
    const own = a < last ? parents[a] : child;
    for (let b = 0; b < a; b++) lower[a * size + b] = partialCovariance(correlations, reach, own, parents[b]);
    lower[a * size + a] = partialCovariance(correlations, reach, own, own) + (a < last ? LEAST_NOISE : 0);
  }
  choleskyInPlace(lower, size);
  const slopes = new Float64Array(last);
  for (let a = last - 1; a >= 0; a--) {
    let rest = lower[last * size + a];
    for (let b = a + 1; b < last; b++) rest -= lower[b * size + a] * slopes[b];
    slopes[a] = rest / lower[a * size + a];
  }
  const loadings = new Float64Array(reach.length);
  for (let f = 0; f < reach.length; f++) {
    loadings[f] = reach[f][child];
    for (let a = 0; a < last; a++) loadings[f] -= slopes[a] * reach[f][parents[a]];
  }
  return { parents, slopes, loadings, noise: Math.max(LEAST_NOISE, lower[size * size - 1] ** 2 || 0) };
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
    for (let child = 0; child < size; child++) {
      const { parents: own, slopes, loadings, noise } = equations[child];
      pull[child] += loadings[factor] / noise;
      for (let at = 0; at < own.length; at++) pull[own[at]] -= (slopes[at] * loadings[factor]) / noise;
    }
    return pull;
  });
  const weights = precision.rows.map((row) => blend(row, pulls));
  const moved = weights.map((own) => applied(matrix, own));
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
