import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { explainedBy } from "../src/explained.js";
import { createRandom } from "../src/random.js";

const ROWS = 30;
const entries = (matrix) => new Float64Array(matrix.to1DArray());
const fittedEnergy = (columns, targets) => columns.mmul(solve(columns, targets, true)).norm() ** 2;

test("agrees with two fits of the rows, and passes over a column that repeats others", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 3, max: 6 }), (seed, size) => {
    const { gaussian: random } = createRandom(seed);
    const [columns, targets] = [size, 2].map((width) => Matrix.random(ROWS, width, { random }));
    const padded = columns.clone().addColumn(2, Matrix.add(columns.getColumnVector(0), columns.getColumnVector(1)));
    const [products, along] = [padded, targets].map((other) => entries(padded.transpose().mmul(other)));
    const { energy, rank } = explainedBy(products, along, 1e-9, 1);
    expect(rank).toBe(size - 1);
    expect(energy).toBeCloseTo(fittedEnergy(columns, targets) - fittedEnergy(columns.getColumnVector(0), targets), 7);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
