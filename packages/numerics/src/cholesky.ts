/** Cholesky factor L of a symmetric positive definite matrix, row-major, written over its lower triangle. */
export function choleskyInPlace(matrix: Float64Array, size: number): void {
  // Column by column, no entry waits for the division of the one before it.
  for (let j = 0; j < size; j++) {
    for (let i = j; i < size; i++) {
      let rest = matrix[i * size + j];
      for (let k = 0; k < j; k++) rest -= matrix[i * size + k] * matrix[j * size + k];
      matrix[i * size + j] = i === j ? Math.sqrt(rest) : rest / matrix[j * size + j];
    }
  }
}

/** Writes column `index` of L⁻¹, for a factor from `choleskyInPlace`, over zeros in `out` from `first` on. */
export function inverseColumn(
  factor: Float64Array,
  size: number,
  index: number,
  out = new Float64Array(size),
  first = 0,
): Float64Array {
  for (let i = index; i < size; i++) {
    let rest = i === index ? 1 : 0;
    for (let k = index; k < i; k++) rest -= factor[i * size + k] * out[first + k];
    out[first + i] = rest / factor[i * size + i];
  }
  return out;
}

/** The transpose of L⁻¹, row-major, which makes columns with these products orthonormal. It overwrites them with L. */
export function whiteningOf(products: Float64Array, size: number): Float64Array {
  choleskyInPlace(products, size);
  const whitening = new Float64Array(size * size);
  for (let at = 0; at < size; at++) inverseColumn(products, size, at, whitening, at * size);
  return whitening;
}
