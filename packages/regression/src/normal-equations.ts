// The one solver of least squares, on products of columns. It runs many times a fit, so its matrices are plain rows.
import { dot, invertInPlace } from "@causeflow/numerics";

export interface Solved {
  coefficients: Float64Array;
  /** Of the products with their penalties, row-major. For a noise of variance 1 it is the coefficients' covariance. */
  inverse: Float64Array;
}

/** A row-major matrix times a vector. */
export function applied(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  const product = new Float64Array(size && matrix.length / size);
  for (let i = 0; i < product.length; i++) {
    let sum = 0;
    for (let j = 0; j < size; j++) sum += matrix[i * size + j] * vector[j];
    product[i] = sum;
  }
  return product;
}

export function diagonalOf(matrix: Float64Array): Float64Array {
  const size = Math.sqrt(matrix.length);
  return new Float64Array(size).map((_, at) => matrix[at * size + at]);
}

export class NormalEquations {
  constructor(
    /** The columns' products with each other, row-major. */
    readonly products: Float64Array,
    /** Their products with the response. */
    readonly along: Float64Array,
  ) {}

  /** The equations of some of a Gram matrix's columns, for another of them. */
  static among(gram: Float64Array, used: readonly number[], response: number): NormalEquations {
    const [size, width] = [Math.sqrt(gram.length), used.length];
    const products = new Float64Array(width * width);
    for (let i = 0; i < width; i++)
      for (let j = 0; j < width; j++) products[i * width + j] = gram[used[i] * size + used[j]];
    return new NormalEquations(
      products,
      Float64Array.from(used, (column) => gram[column * size + response]),
    );
  }

  /** `penalties` are added to the diagonal, and must make it positive definite. */
  solve(penalties: Float64Array): Solved {
    const size = penalties.length;
    const inverse = this.products.slice();
    for (let at = 0; at < size; at++) inverse[at * size + at] += penalties[at];
    invertInPlace(inverse, size);
    for (let i = 0; i < size; i++) for (let j = 0; j < i; j++) inverse[j * size + i] = inverse[i * size + j];
    return { coefficients: applied(inverse, this.along), inverse };
  }

  /** How much of the response's sum of squares these coefficients take away. */
  explained(coefficients: Float64Array): number {
    return 2 * dot(coefficients, this.along) - dot(coefficients, applied(this.products, coefficients));
  }
}
