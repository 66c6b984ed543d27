import { createRandom, dot, standardize } from "@causeflow/numerics";
import { expect, it } from "vitest";
import { marginOf, twoStage } from "../src/index.js";

it("two stages give the ratio of covariances, and an interval whose ends the robust test just accepts", () => {
  const [random, rows] = [createRandom(5), 400];
  const column = (make: (row: number) => number) => standardize(Array.from({ length: rows }, (_, row) => make(row)));
  const [z, hidden] = [column(random.gaussian), column(random.gaussian)];
  const x = column((row) => 0.3 * z[row] + hidden[row] + random.gaussian());
  const y = column((row) => x[row] + hidden[row] + z[row] * random.gaussian());
  const { coefficients, slopes } = twoStage(y, [x], [z], rows - 1);
  expect(coefficients[0]).toBeCloseTo(dot(z, y) / dot(z, x), 9);
  for (const slope of [slopes[0].low, slopes[0].high]) {
    const left = y.map((value, row) => value - slope * x[row]);
    const along = dot(z, left) / rows;
    const scores = left.map((value, row) => z[row] * (value - along * z[row]));
    expect(Math.abs(along) / marginOf(dot(scores, scores) / rows / (rows - 2), rows - 2)).toBeCloseTo(1, 6);
  }
  expect(twoStage(y, [x], [column(random.gaussian)], rows - 1).slopes[0]).toEqual({
    low: -Infinity,
    high: Infinity,
    weak: true,
  });
});
