import { CompleteRows } from "@causeflow/core";
import { createRandom, gram, projectOff, withPanels } from "@causeflow/numerics";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { expect, it } from "vitest";
import { AdditiveProxy } from "../src/additive-proxy.js";
import { conditionerOf } from "../src/conditioner.js";
import { conditioningBasis } from "../src/conditioning-basis.js";
import { wholeProducts } from "../src/feature-products.js";
import { FeatureStore } from "../src/features.js";
import { screenPairs } from "../src/screen.js";
import { testPairs } from "../src/shared-tests.js";
import { shortlistSets } from "../src/shortlist.js";
import { likelySuspects } from "../src/suspects.js";

const datasetOf = (columns, categorical = []) => ({
  rows: columns[0].length,
  variables: columns.map((values, at) => ({
    name: `v${at}`,
    kind: categorical.includes(at) ? "categorical" : "continuous",
    values: Float64Array.from(values),
  })),
});

/** 0 and 1 cause both 2 and 3; the rest are noise. */
function twoCauses(random, count, rows = 500) {
  const columns = Array.from({ length: count }, () => Array.from({ length: rows }, random.gaussian));
  for (const effect of [2, 3])
    columns[effect] = columns[effect].map(
      (noise, row) => noise + columns[0][row] ** 2 + 2 * Math.tanh(columns[1][row]),
    );
  return columns;
}

it("screening finds exactly the pairs that testing each one finds, with gaps, levels and constants", () => {
  const random = createRandom(1);
  const columns = twoCauses(random, 14);
  columns[4] = columns[1].map((value) => Math.floor(Math.abs(value + random.gaussian())));
  columns[5] = columns[2].map((value) => (random.unit() < 0.2 ? Number.NaN : value + random.gaussian()));
  columns[6] = columns[3].map((value, row) => (row < 440 ? Number.NaN : value + random.gaussian()));
  columns[7].fill(1);
  const store = new FeatureStore(datasetOf(columns, [4]));
  const all = [...columns.keys()];
  const pairs = all.flatMap((x) => all.filter((y) => x < y).map((y) => [x, y]));
  const results = testPairs(conditionerOf("kernel", store), store.completeRows, pairs, []);
  const expected = pairs.filter((_, at) => results[at]?.pValue <= 0.002).map(String);
  expect(expected.length).toBeGreaterThan(10);
  expect(
    screenPairs(store, all, all, 0.002)
      .map(({ x, y }) => `${x},${y}`)
      .sort(),
  ).toEqual(expected.sort());
});

it("a table's products give the same scores whether they are taken at once or, as in a wide one, block by block", () => {
  const columns = twoCauses(createRandom(7), 300, 200);
  columns[4] = columns[1].map((value) => Math.floor(2 * Math.abs(value)));
  const [narrow, wide] = [6, 300].map((count) => new FeatureStore(datasetOf(columns.slice(0, count), [4])));
  expect([narrow, wide].map((store) => wholeProducts(store) !== null)).toEqual([true, false]);
  const [atOnce, byBlocks] = [narrow, wide].map((store) => [
    ...screenPairs(store, [4, 0, 2], [1, 3, 5], 0.01).flatMap(({ x, y, strength }) => [x, y, strength]),
    new AdditiveProxy(store).dependence(3, 2, [4, 0]),
    new AdditiveProxy(store).leftBy(4, 2, 1),
  ]);
  expect(atOnce.length).toBeGreaterThan(8);
  expect(atOnce).toEqual(byBlocks.map((figure) => expect.closeTo(figure, 2)));
});

it("the true separating set heads the shortlist", () => {
  const proxy = new AdditiveProxy(new FeatureStore(datasetOf(twoCauses(createRandom(2), 12))));
  expect(
    shortlistSets(
      proxy,
      [2, 3],
      [
        [11, 10, 9, 1, 8, 7, 0],
        [4, 5],
      ],
      [2, 2],
    )[0],
  ).toEqual([0, 1]);
});

it("a lost parent is the first suspect among many variables", () => {
  const store = new FeatureStore(datasetOf(twoCauses(createRandom(3), 80)));
  const requests = [
    { y: 2, given: [1], excluded: [1, 2, 3] },
    { y: 3, given: [0], excluded: [0, 2, 3] },
  ];
  expect(likelySuspects(store, new AdditiveProxy(store), requests, 0.01).map(([first]) => first)).toEqual([0, 1]);
});

it("at high rank, the conditioning basis takes out all of a given variable and overshoots in no direction", () =>
  withPanels(() => {
    const store = new FeatureStore(datasetOf(twoCauses(createRandom(4), 4, 8000)));
    const { panel, rank } = conditioningBasis(store, [0, 1, 2], { count: 8000 }, 0);
    const basis = panel.slice(0, rank);
    const { realEigenvalues } = new EigenvalueDecomposition(Matrix.from1DArray(rank, rank, gram(basis)));
    expect(rank).toBeGreaterThan(100);
    expect(Math.max(...realEigenvalues)).toBeLessThan(1.05);
    const own = store.load(1, { count: 8000 }).slice(0, 1);
    projectOff(own, basis);
    expect(gram(own)[0]).toBeLessThan(1e-6);
  }));

it("only the shortest of nested histories limits the rows", () => {
  const from = (first, hole = -1) =>
    Array.from({ length: 9 }, (_, row) => (row < first || row === hole ? Number.NaN : row));
  const rows = new CompleteRows(datasetOf([from(0), from(2), from(4), from(4), from(0, 7)]));
  expect(rows.limiting([4, 3, 2, 1, 0])).toEqual([2, 4]);
  expect([...rows.of([2, 4]).picked]).toEqual([4, 5, 6, 8]);
});

it("a long pool's one curved separator leads the shortlist, wherever it stands", () => {
  for (const place of [2, 9, 17]) {
    const random = createRandom(place);
    const columns = Array.from({ length: 18 }, () => Array.from({ length: 500 }, random.gaussian));
    for (const end of [0, 1])
      columns[end] = columns[end].map((noise, row) => noise + 1.5 * Math.abs(columns[place][row]));
    const proxy = new AdditiveProxy(new FeatureStore(datasetOf(columns)));
    expect(shortlistSets(proxy, [0, 1], [[...columns.keys()].slice(2)], [1, 1])[0]).toEqual([place]);
  }
});

it("data sets that share their variables but not their context have the features that each would have alone", () => {
  const random = createRandom(5);
  const columns = twoCauses(random, 4, 100);
  const plain = datasetOf(columns);
  const factor = { name: "f", kind: "continuous", role: "factor", values: Float64Array.from(columns[1]) };
  for (const context of [[factor], [], [{ ...factor, values: Float64Array.from(columns[0]) }]]) {
    const [shared, alone] = [plain, datasetOf(columns)].map((dataset) => new FeatureStore({ ...dataset, context }));
    expect([shared.of(2), shared.trendOf(2)]).toEqual([alone.of(2), alone.trendOf(2)]);
  }
});

it("near copies of the given variables get the same answers together as one pair at a time", () => {
  const random = createRandom(6);
  const [a, b, shared] = [0, 1, 2].map(() => Array.from({ length: 400 }, random.gaussian));
  const copy = (weight) => a.map((value, row) => value + b[row] + 0.02 * (random.gaussian() + weight * shared[row]));
  const store = new FeatureStore(datasetOf([a, b, copy(1), copy(1), copy(0)]));
  const answers = (pairs) => testPairs(conditionerOf("kernel", store), store.completeRows, pairs, [0, 1]);
  const pairs = [
    [2, 3],
    [2, 4],
    [3, 4],
  ];
  expect(answers(pairs)).toEqual(pairs.flatMap((pair) => answers([pair])));
  expect(answers(pairs).map(({ pValue }) => pValue < 0.001)).toEqual([true, false, false]);
});
