// Coefficients with their covariance, and what can be asked of them.
import { chiSquareTail, dot, explainedBy, type Random } from "@causeflow/numerics";
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { applied } from "./normal-equations.js";

/** Keeps a covariance from single-precision products positive definite, as a share of each variance. */
const JITTER = 1e-9;

export interface Estimate {
  coefficients: Float64Array;
  covariance: Matrix;
}

/** A row-major square matrix. */
export function squareOf(entries: Float64Array): Matrix {
  const size = Math.sqrt(entries.length);
  return Matrix.from1DArray(size, size, entries);
}

const entriesOf = (matrix: Matrix): Float64Array => new Float64Array(matrix.to1DArray());

/** The coefficients from `start` up to `end`. */
export function partOf({ coefficients, covariance }: Estimate, start: number, end: number): Estimate {
  const kept = Array.from({ length: end - start }, (_, at) => start + at);
  return { coefficients: coefficients.slice(start, end), covariance: covariance.selection(kept, kept) };
}

function definite(covariance: Matrix): Matrix {
  const result = Matrix.add(covariance, covariance.transpose()).div(2);
  for (let at = 0; at < result.rows; at++) result.set(at, at, (1 + JITTER) * result.get(at, at) + Number.MIN_VALUE);
  return result;
}

/** A weighted sum of the coefficients. */
export function combined(
  { coefficients, covariance }: Estimate,
  weights: Float64Array,
): { estimate: number; variance: number } {
  return { estimate: dot(weights, coefficients), variance: dot(weights, applied(entriesOf(covariance), weights)) };
}

/** The p-value of all the coefficients being zero. */
export function waldTest({ coefficients, covariance }: Estimate): number {
  if (coefficients.length === 0) return 1;
  const statistic = explainedBy(entriesOf(covariance), coefficients, JITTER).energy;
  return statistic > 0 ? chiSquareTail(statistic, coefficients.length) : 1;
}

/** Draws coefficients from their normal distribution. */
export function samplerOf({ coefficients, covariance }: Estimate): (random: Random) => Float64Array {
  const factor = entriesOf(new CholeskyDecomposition(definite(covariance)).lowerTriangularMatrix);
  return (random) => applied(factor, coefficients.map(random.gaussian)).map((step, at) => coefficients[at] + step);
}
