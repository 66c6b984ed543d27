import { FeatureStore } from "@causeflow/independence";
import { createRandom, GramFactor, gram, Panel, shapeGain, withPanels } from "@causeflow/numerics";
import { bestLinearGraph } from "@causeflow/refinement";
import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { ModelColumns } from "../src/spline/columns.js";
import { fitFamily } from "../src/spline/fit-family.js";

const ROWS = 4000;
const column = (draw) => Float64Array.from({ length: ROWS }, (_, row) => draw(row));

function modelsOf(columns, categorical = []) {
  const variables = columns.map((values, at) => ({
    name: `v${at}`,
    kind: categorical.includes(at) ? "categorical" : "continuous",
    values,
  }));
  return new ModelColumns(new FeatureStore({ rows: ROWS, variables }));
}

/** Fits the last column on all the others. */
function fitLast(columns, categorical) {
  const child = columns.length - 1;
  return fitFamily(modelsOf(columns, categorical), {
    child,
    parents: [...Array(child).keys()],
    keepParents: false,
    rowsOf: [],
  });
}

it("a Gram factor solves least squares on any list of columns, in any sequence", () => {
  const lists = fc.array(fc.shuffledSubarray([...Array(12).keys()], { minLength: 1 }), { minLength: 1 });
  const property = fc.property(fc.nat(), lists, (seed, asked) => {
    const { gaussian } = createRandom(seed);
    const data = Matrix.rand(80, 13, { random: gaussian });
    const factor = new GramFactor(gram(Panel.of(data.transpose().to2DArray())), 13);
    for (const columns of asked) {
      factor.columns.set(columns);
      factor.use(columns.length);
      const [design, response] = [data.subMatrixColumn(columns), data.getColumnVector(12)];
      const slopes = solve(design, response);
      for (const [at, index] of columns.entries())
        expect(factor.coefficients()[index]).toBeCloseTo(slopes.get(at, 0), 3);
      expect(factor.residualEnergy(columns.length)).toBeCloseTo(design.mmul(slopes).sub(response).norm() ** 2, 2);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

it("the gain from a sample's shape is its negentropy, and nothing for a normal one", () => {
  const random = createRandom(1);
  const perRow = (draw) => withPanels(() => shapeGain(Panel.of([column(draw)]))) / ROWS;
  const normalEntropy = Math.log(2 * Math.PI * Math.E) / 2;
  expect(perRow(random.unit)).toBeCloseTo(normalEntropy - Math.log(12) / 2, 1);
  expect(perRow(() => Math.log(random.unit()))).toBeCloseTo(normalEntropy - 1, 1);
  expect(Array.from({ length: 40 }, () => perRow(random.gaussian)).filter(Boolean).length).toBeLessThan(2);
});

describe("a family's gain is the mutual information of child and parents", () => {
  const random = createRandom(2);
  const [x, w, idle] = [0, 1, 2].map(() => column(random.gaussian));
  const linear = column((row) => x[row] - w[row] + random.gaussian());

  it("for a linear model, whose idle parent is dropped", () => {
    const fit = fitLast([x, w, idle, linear]);
    expect(fit).toMatchObject({ parents: [0, 1], straight: true, misfit: 0 });
    expect(fit.gain / ROWS).toBeCloseTo(Math.log(3) / 2, 1);
  });

  it("for the same model in exponentials, with a wild value, or with gaps", () => {
    const holes = linear.map((value) => (random.unit() < 0.3 ? Number.NaN : value));
    for (const columns of [
      [x, w, linear].map((values) => values.map(Math.exp)),
      [x.with(5, 1e9), w, linear.with(9, -1e9)],
      [x, w, holes],
    ]) {
      const { gain, rows } = fitLast(columns);
      expect(gain / rows).toBeCloseTo(Math.log(3) / 2, 1);
    }
  });

  it("for a categorical child", () => {
    const probability = x.map((value) => 1 / (1 + Math.exp(-2 * value)));
    const entropy = probability.reduce((sum, p) => sum - p * Math.log(p) - (1 - p) * Math.log(1 - p), 0) / ROWS;
    const fit = fitLast([x, idle, probability.map((p) => Number(random.unit() < p))], [2]);
    expect(fit.parents).toEqual([0]);
    expect(fit.gain / ROWS).toBeCloseTo(Math.LN2 - entropy, 1);
  });

  it("and parents count that act only on the spread, or only together", () => {
    expect(fitLast([x, idle, x.map((value) => Math.exp(Math.tanh(value)) * random.gaussian())]).parents).toEqual([0]);
    expect(fitLast([x, w, idle, column((row) => x[row] * w[row] + random.gaussian())])).toMatchObject({
      parents: [0, 1],
      misfit: 0,
    });
  });

  it("while a model in the wrong direction shows its misfit", () =>
    expect(
      fitLast([x.map((value) => value * value + 0.3 * value + 0.3 * random.gaussian()), x]).misfit,
    ).toBeGreaterThan(20));
});

it("a skewed column is tried in logarithms wherever its zero lies", () => {
  const { gaussian } = createRandom(4);
  const skewed = column(() => Math.exp(gaussian()));
  const models = modelsOf([skewed, skewed.map((value) => value + 32), skewed.map((value) => value - 1)]);
  expect([0, 1, 2].map((variable) => models.traitsOf(variable).skewedPositive)).toEqual([true, true, true]);
});

it("the linear search finds two colliders from the reverse order", () => {
  const { gaussian } = createRandom(3);
  const parents = [[], [], [0, 1], [], [2, 3]];
  const columns = [];
  for (const own of parents)
    columns.push(column((row) => own.reduce((sum, parent) => sum + columns[parent][row], gaussian())));
  const found = bestLinearGraph(modelsOf(columns), {
    neighbours: [[2], [2], [0, 1, 4], [4], [2, 3]],
    positions: [4, 3, 2, 1, 0],
  });
  expect(found.map((own) => own.toSorted())).toEqual(parents);
});
