import { chiSquareTail, createRandom, dot, withPanels } from "@causeflow/numerics";
import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { Fit } from "../../regression/src/fit.js";
import { testEach } from "../../regression/src/stepwise.js";
import { seriesInFileOrder } from "../src/file-order.js";
import { LeadScreen, unitColumns } from "../src/screen.js";
import { Timeline } from "../src/timeline.js";

test("a shift finds the row that many steps back, in any row order and across gaps", () => {
  const steps = fc.uniqueArray(fc.integer({ min: 0, max: 40 }), { minLength: 1 });
  fc.assert(
    fc.property(steps, fc.integer({ min: -5, max: 5 }), (step, lag) => {
      const back = new Timeline(Float64Array.from(step)).back(lag);
      expect([...back]).toEqual(step.map((own) => step.indexOf(own - lag)));
    }),
    { seed: 1 },
  );
});

test("the screen of leads has each lag's squared correlation, and ranks a true lead first", () => {
  const rows = 400;
  const timeline = new Timeline(Float64Array.from({ length: rows }, (_, row) => row));
  const leads = fc.record({ source: fc.integer({ min: 0, max: 3 }), lag: fc.integer({ min: 1, max: 3 }) });
  const property = fc.property(fc.nat(), leads, fc.constantFrom(0, 1), (seed, { source, lag }, column) => {
    const random = createRandom(seed);
    const noise = () => Float64Array.from({ length: rows }, random.gaussian);
    const series = [0, 1, 2, 3].map(() => [noise(), noise()]);
    const residuals = noise().map((own, row) => own + 0.5 * (series[source][column][row - lag] ?? 0));
    const screen = new LeadScreen({ timeline }, residuals, series.map(unitColumns), 3);
    const [cause, effect] = [series[source][column], residuals.subarray(lag)];
    const product = effect.reduce((sum, value, row) => sum + value * cause[row], 0);
    const square = (rows * product ** 2) / (dot(cause, cause) * dot(effect, effect));
    expect(screen.squaresOf({ source, lag })[column]).toBeCloseTo(square, 2);
    expect(screen.best(1)).toEqual([{ source, lag }]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a fit has the residuals of weighted least squares, on the rows that have the target", () => {
  const random = createRandom(1);
  const [a, b, y] = [0, 0, 0].map(() => Float64Array.from({ length: 60 }, random.gaussian));
  const weights = a.map(() => random.between(0.5, 2));
  y[0] = Number.NaN;
  const rows = [...a.keys()].slice(1);
  const design = new Matrix(rows.map((row) => [1, a[row], b[row]].map((cell) => cell * weights[row])));
  const [level, ofA, ofB] = solve(design, Matrix.columnVector(rows.map((row) => y[row] * weights[row]))).to1DArray();
  const blocks = [{ columns: [a] }, { columns: [b, a] }];
  const residuals = withPanels(() => Fit.of(y, weights).with(blocks).residuals());
  expect(residuals[0]).toBeNaN();
  for (const row of rows) expect(residuals[row]).toBeCloseTo(y[row] - level - ofA * a[row] - ofB * b[row], 4);
});

test("a block's test holds its level where the noise grows with the cause", () => {
  const random = createRandom(2);
  let [alarms, classical] = [0, 0];
  for (let run = 0; run < 400; run++) {
    const x = Float64Array.from({ length: 200 }, random.gaussian);
    const y = x.map((value) => value * random.gaussian());
    const { pValue, strength } = withPanels(() => Fit.of(y).test({ columns: [x] }));
    alarms += Number(pValue < 0.05);
    classical += Number(chiSquareTail(200 * strength ** 2, 1) < 0.05);
  }
  expect(alarms).toBeLessThan(32);
  expect(classical).toBeGreaterThan(70);
});

const random = createRandom(3);
const means = Array.from({ length: 80 }, () => 2 * random.gaussian());

test.each([
  ["memory", true, (_row, _column, last) => 0.6 * last + random.gaussian()],
  ["shuffled rows", false, () => random.gaussian()],
  ["rows sorted by a column", false, (row, column) => row / 200 + (column && 0.1 * random.gaussian())],
  ["rows in groups", false, (row, column) => means[20 * column + Math.floor(row / 50)] + random.gaussian()],
  ["a factorial design", false, (row, column) => (Math.floor(row / 4) % 3) + (column && 0.5 * random.gaussian())],
])("%s: a series in file order is %s", (_, expected, cell) => {
  const variables = [0, 1, 2, 3].map((column) => {
    const values = new Float64Array(1000);
    for (const row of values.keys()) values[row] = cell(row, column, values[row - 1] ?? 0);
    return { name: `v${column}`, kind: "continuous" as const, values };
  });
  const fileOrder = Float64Array.from(variables[0].values.keys());
  expect(seriesInFileOrder({ rows: 1000, variables, design: { fileOrder } }).length > 0).toBe(expected);
});

test("of a wide table a bounded sample is examined, and two series among its other columns are still found", () => {
  const witnessesIn = (memoryOf) => {
    const variables = Array.from({ length: 900 }, (_, column) => {
      const values = new Float64Array(400);
      for (const row of values.keys()) values[row] = memoryOf(column) * (values[row - 1] ?? 0) + random.gaussian();
      return { name: `v${column}`, kind: "continuous" as const, values };
    });
    return seriesInFileOrder({ rows: 400, variables, design: { fileOrder: Float64Array.from(Array(400).keys()) } });
  };
  const { length } = witnessesIn(() => 0.8);
  expect([length > 50, length <= 200]).toEqual([true, true]);
  expect(witnessesIn((column) => (column === 1 || column === 500 ? 0.8 : 0))).toEqual(["v1", "v500"]);
});

test("each block's test given the others is the same by halves as one at a time", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 7 }), (seed, count) =>
    withPanels(() => {
      const { gaussian } = createRandom(seed);
      const draw = () => Float64Array.from({ length: 90 }, gaussian);
      const blocks = Array.from({ length: count }, (_, at) => ({ columns: at % 2 ? [draw(), draw()] : [draw()] }));
      const base = Fit.of(draw().map((noise, row) => noise + blocks[0].columns[0][row]));
      for (const [at, { surprise }] of testEach(base, blocks).entries()) {
        expect(surprise).toBeCloseTo(base.with(blocks.toSpliced(at, 1)).test(blocks[at]).surprise, 2);
      }
    }),
  );
  fc.assert(property, { seed: 1, numRuns: 20 });
});
