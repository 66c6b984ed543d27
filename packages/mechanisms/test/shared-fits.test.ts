import { FeatureStore } from "@causeflow/independence";
import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { Fits } from "../src/fits.js";
import { ModelColumns } from "../src/spline/columns.js";
import { fitFamily } from "../src/spline/fit-family.js";

const ROWS = 800;
const CHILD = 8;

/** Eight causes, of which the child depends on the first two, and on the product of the next two. */
function simulate(gaps = 0) {
  const random = createRandom(3);
  const causes = Array.from({ length: CHILD }, () => Float64Array.from({ length: ROWS }, random.gaussian));
  const child = causes[0].map(
    (first, row) =>
      Math.tanh(2 * first) + causes[1][row] + causes[2][row] * causes[3][row] + Math.exp(first / 3) * random.gaussian(),
  );
  const variables = [...causes, child].map((values, at) => ({
    name: `v${at}`,
    kind: "continuous",
    values: values.map((value) => (random.unit() < gaps ? Number.NaN : value)),
  }));
  return { rows: ROWS, variables };
}

const modelsOf = (dataset) => new ModelColumns(new FeatureStore(dataset));
const on = (parents, keepParents = false) => ({ child: CHILD, parents, keepParents, rowsOf: [] });

test.each([0, 0.02])("a fit is the same whichever products earlier fits have left, with gaps of %d", (gaps) => {
  const dataset = simulate(gaps);
  const shared = modelsOf(dataset);
  for (const parents of [
    [0, 1],
    [1, 2, 3],
    [0, 1, 2, 3],
    [3, 0],
    [0, 1, 2, 3, 4, 5],
  ])
    expect(fitFamily(shared, on(parents))).toEqual(fitFamily(modelsOf(dataset), on(parents)));
});

test("two parents that act only together are found among many", () => {
  expect(fitFamily(modelsOf(simulate()), on([...Array(CHILD).keys()])).parents).toEqual([0, 1, 2, 3]);
});

test("answers that an earlier fit implies are not asked for, and are close to their own fits", async () => {
  const dataset = simulate();
  const [models, asked] = [modelsOf(dataset), []];
  const fits = new Fits(
    async (questions) => questions.map((question) => asked.push(question) && fitFamily(models, question)),
    dataset,
  );
  await fits.load([on([0, 1, 4, 5])]);
  const [implied, open] = [
    [on([0, 1, 4]), on([0, 1], true)],
    [on([0, 4]), on([0, 1, 4], true), on([0, 1, 6])],
  ];
  await fits.load([...implied, ...open]);
  expect(asked.slice(1)).toEqual(open);
  for (const question of implied)
    expect(Math.abs(fits.get(question).gain - fitFamily(models, question).gain)).toBeLessThan(1);
});

test("groups are loaded whole, and no further than the work lasts", async () => {
  const fits = new Fits(async (questions) => questions.map(({ parents }) => ({ gain: 1, parents })), simulate());
  fits.limitTo(1e-9);
  const groups = [
    [on([0]), on([1])],
    [on([2]), on([3])],
  ];
  await fits.loadGroups(groups);
  expect(groups.map((questions) => fits.gainOf(questions))).toEqual([0, Number.NaN]);
  expect(fits.exhausted).toBe(true);
});
