import { createRandom } from "@causeflow/numerics";
import { inverse, Matrix } from "ml-matrix";
import { expect, it } from "vitest";
import { termOf } from "../src/additive.js";
import { leastSquares } from "../src/least-squares.js";

it("weighted least squares within groups agrees with dense algebra and its jackknife", () => {
  const [random, rows] = [createRandom(3), 300];
  const column = (make: (row: number) => number) => Float64Array.from({ length: rows }, (_, row) => make(row));
  const codes = Int32Array.from(column((row) => row % 3));
  const x = column((row) => random.gaussian() + codes[row]);
  const response = column((row) => Math.sin(x[row]) + codes[row] + Math.abs(x[row]) * random.gaussian());
  const weights = column(() => random.between(0.5, 2));
  const term = termOf({ values: x, shape: "curve" }, 0, Int32Array.from(x.keys()), 3);
  const fit = leastSquares({ terms: [term], response, weights, groups: { codes, count: 3 } });

  const roots = [...weights].map(Math.sqrt);
  const columns = [...term.columns, ...[0, 1, 2].map((group) => column((row) => Number(codes[row] === group)))];
  const design = new Matrix(columns.map((values) => [...values])).transpose().mulColumnVector(roots);
  const y = Matrix.columnVector([...response]).mulColumnVector(roots);
  const influence = inverse(design.transpose().mmul(design)).mmul(design.transpose());
  const coefficients = influence.mmul(y).to1DArray();
  const hat = design.mmul(influence);
  const errors = Matrix.sub(y, hat.mmul(y))
    .to1DArray()
    .map((error, row) => error / (1 - hat.get(row, row)));
  const moves = influence.clone().mulRowVector(errors);
  const covariance = moves.mmul(moves.transpose());

  for (const [at, value] of [...fit.coefficients, ...fit.intercepts(fit.coefficients)].entries())
    expect(value).toBeCloseTo(coefficients[at], 5);
  for (let at = 0; at < 3; at++) expect(fit.covariance.get(at, at) / covariance.get(at, at)).toBeCloseTo(1, 1);
});
