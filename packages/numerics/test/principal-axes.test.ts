import fc from "fast-check";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { expect, it } from "vitest";
import { createRandom, dot, principalAxes } from "../src/index.js";

it("finds the leading axes of a full eigendecomposition", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 3, max: 40 }), (seed, size) => {
    const { gaussian } = createRandom(seed);
    const loadings = new Matrix([9, 3].map((scale) => Array.from({ length: size }, () => scale * gaussian())));
    const covariance = loadings.transpose().mmul(loadings).add(Matrix.eye(size));
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(covariance);
    for (const [at, axis] of principalAxes(new Float64Array(covariance.to1DArray()), size, 2).entries()) {
      expect(axis.variance / realEigenvalues[size - 1 - at]).toBeCloseTo(1, 3);
      expect(Math.abs(dot(axis.direction, new Float64Array(eigenvectorMatrix.getColumn(size - 1 - at))))).toBeCloseTo(
        1,
        3,
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

it("gives no axis of a matrix of zeros", () => {
  expect(principalAxes(new Float64Array(9), 3, 2)).toEqual([]);
});
