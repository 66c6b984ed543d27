import fc from "fast-check";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { nearestRotation } from "../src/nearest-rotation.js";
import { createRandom } from "../src/random.js";

test("the nearest rotation is the product of the singular vectors, even where some columns are faint", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 20 }), (seed, size) => {
    const random = createRandom(seed);
    const sizes = Array.from({ length: size }, () => 10 ** random.between(-1.5, 0));
    const matrix = Matrix.rand(size, size, { random: random.gaussian }).mulRowVector(sizes);
    const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(matrix);
    const expected = leftSingularVectors.mmul(rightSingularVectors.transpose()).to1DArray();
    const found = nearestRotation(new Float64Array(matrix.to1DArray()), size);
    for (const [at, entry] of expected.entries()) expect(found[at]).toBeCloseTo(entry, 2);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});
