import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { withPanels } from "./kernels.js";
import { orthonormalize } from "./orthonormalize.js";
import { Panel } from "./panel.js";
import { addProduct, crossProduct } from "./panel-math.js";
import { createRandom } from "./random.js";

/** Spare directions, and products with the matrix, by which a subspace closes in on the leading axes. */
const SPARE = 8;
const PRODUCTS = 6;

export interface Axis {
  /** The eigenvalue. */
  variance: number;
  /** Of length 1, with its larger entries positive. */
  direction: Float64Array;
}

/**
 * The leading `count` eigenvectors of a row-major covariance matrix, or fewer if its rank is less. Only a small subspace
 * is decomposed (Halko, Martinsson and Tropp, 2011), so the time grows as the square of the size.
 */
export function principalAxes(covariance: Float64Array, size: number, count: number): Axis[] {
  return withPanels(() => {
    const matrix = Panel.of(Array.from({ length: size }, (_, at) => covariance.subarray(at * size, (at + 1) * size)));
    const { gaussian } = createRandom(0);
    let basis = Panel.of(
      Array.from({ length: Math.min(size, count + SPARE) }, () => Array.from({ length: size }, gaussian)),
    );
    for (let step = 0; step < PRODUCTS; step++) {
      const image = product(matrix, basis);
      basis = image.slice(0, orthonormalize(image).length);
      if (basis.columns === 0) return [];
    }
    const small = Matrix.from1DArray(basis.columns, basis.columns, crossProduct(basis, product(matrix, basis)));
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(small, { assumeSymmetric: true });
    const axes = Panel.filled(size, basis.columns, 0);
    addProduct(axes, basis, eigenvectorMatrix.to1DArray());
    return realEigenvalues
      .map((variance, at) => ({ variance, direction: upright(axes.column(at)) }))
      .sort((a, b) => b.variance - a.variance)
      .slice(0, count);
  });
}

function product(symmetric: Panel, vectors: Panel): Panel {
  const cells = crossProduct(vectors, symmetric);
  const { rows, columns } = vectors;
  return Panel.of(Array.from({ length: columns }, (_, at) => cells.subarray(at * rows, (at + 1) * rows)));
}

function upright(direction: Float32Array): Float64Array {
  const sign = direction.reduce((sum, entry) => sum + entry ** 3, 0) < 0 ? -1 : 1;
  return Float64Array.from(direction, (entry) => sign * entry);
}
