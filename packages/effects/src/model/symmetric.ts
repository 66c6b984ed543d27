// Small dense matrices, row-major.
import { choleskyInPlace, dot, invertInPlace, type Random } from "@causeflow/numerics";

/** The inverse of `matrix` with `diagonal` added to it. */
export function inverseWith(matrix: Float64Array, diagonal: Float64Array): Float64Array {
  const size = diagonal.length;
  const inverse = matrix.slice();
  for (let at = 0; at < size; at++) inverse[at * size + at] += diagonal[at];
  invertInPlace(inverse, size);
  for (let i = 0; i < size; i++) for (let j = 0; j < i; j++) inverse[j * size + i] = inverse[i * size + j];
  return inverse;
}

export function times(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  const product = new Float64Array(size && matrix.length / size);
  for (let i = 0; i < product.length; i++) {
    for (let j = 0; j < size; j++) product[i] += matrix[i * size + j] * vector[j];
  }
  return product;
}

export function quadraticForm(matrix: Float64Array, vector: Float64Array): number {
  return dot(vector, times(matrix, vector));
}

export function diagonalOf(matrix: Float64Array): Float64Array {
  const size = Math.sqrt(matrix.length);
  return new Float64Array(size).map((_, at) => matrix[at * size + at]);
}

/** The rows and columns from `start` up to `end`. */
export function blockOf(matrix: Float64Array, start: number, end: number): Float64Array {
  const [size, width] = [Math.sqrt(matrix.length), end - start];
  const block = new Float64Array(width * width);
  for (let i = 0; i < width; i++)
    block.set(matrix.subarray((start + i) * size + start, (start + i) * size + end), i * width);
  return block;
}

/** bread × meat × bread. */
export function sandwich(bread: Float64Array, meat: Float64Array): Float64Array {
  const size = Math.sqrt(bread.length);
  const result = new Float64Array(bread.length);
  for (let i = 0; i < size; i++)
    result.set(times(bread, times(meat, bread.subarray(i * size, (i + 1) * size))), i * size);
  return result;
}

/** Keeps a covariance from single-precision products positive definite, as a share of each variance. */
export const JITTER = 1e-9;

/** Draws from the normal distribution with this center and covariance. */
export function normalSampler(center: Float64Array, covariance: Float64Array): (random: Random) => Float64Array {
  const size = center.length;
  const factor = covariance.slice();
  for (let at = 0; at < size; at++) factor[at * size + at] += JITTER * factor[at * size + at] + Number.MIN_VALUE;
  choleskyInPlace(factor, size);
  for (let i = 0; i < size; i++) factor.fill(0, i * size + i + 1, (i + 1) * size);
  return (random) => times(factor, center.map(random.gaussian)).map((step, at) => center[at] + step);
}
