import { createRandom, Panel, withPanels } from "@causeflow/numerics";
import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { fitLastColumn } from "../src/design.js";

const random = createRandom(1);
const column = (make) => Float64Array.from({ length: 200 }, (_, row) => make(row));
const [one, a, b] = [column(() => 1), column(random.gaussian), column(random.gaussian)];
const response = column((row) => 2 + a[row] - 0.5 * b[row] + random.gaussian());
const fitOn = (...columns) => withPanels(() => fitLastColumn(Panel.of([...columns, response])));

test("a panel's last column is fitted as QR fits it", () => {
  const [design, target] = [new Matrix([one, a, b]).transpose(), Matrix.columnVector(response)];
  const expected = solve(design, target);
  const { coefficients, energy } = fitOn(one, a, b);
  expect([...coefficients]).toEqual(expected.to1DArray().map((value) => expect.closeTo(value, 3)));
  expect(energy / design.mmul(expected).sub(target).norm() ** 2).toBeCloseTo(1, 3);
});

test("repeated and empty columns add nothing to that fit", () => {
  const { energy } = fitOn(one, a, b, a, one, new Float64Array(one.length));
  expect(energy / fitOn(one, a, b).energy).toBeCloseTo(1, 3);
});
