import { createRandom, dot, standardize } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { discover, discover$, orientPair, simulate } from "../../causeflow/src/index.js";
import { FeatureStore } from "../../independence/src/index.js";
import { ModelColumns } from "../../mechanisms/src/index.js";
import { independentComponents } from "../src/measure/components.js";
import { instrumentedSlopes } from "../src/measure/instruments.js";

const run = (data, options) => discover(data, { workers: 1, ...options });
const arrowsOf = (graph) => graph.mapEdges((_key, _attributes, source, target) => `${source}>${target}`).sort();
const storeOf = (columns) =>
  new FeatureStore({
    rows: columns[0].length,
    variables: columns.map((values, at) => ({ name: `${at}`, kind: "continuous", values })),
  });

function columnsOf(rows, seed, row) {
  const random = createRandom(seed);
  const all = Array.from({ length: rows }, () => row(() => random.between(-1.7, 1.7), random));
  return Object.fromEntries(Object.keys(all[0]).map((name) => [name, Float64Array.from(all, (own) => own[name])]));
}

/** a -> x, b -> y, x -> y at 0.7 and y -> x at 0.5, solved. */
const loop = columnsOf(3000, 1, (noise) => {
  const [a, b] = [noise(), noise()];
  const [u, v] = [0.8 * a + noise(), 0.8 * b + noise()];
  return { a, b, x: (u + 0.5 * v) / 0.65, y: (v + 0.7 * u) / 0.65 };
});

/** z -> x -> y at 0.5, with a hidden cause of x and y. */
const moved = columnsOf(2000, 2, (_, { gaussian }) => {
  const [z, hidden] = [gaussian(), gaussian()];
  const x = 0.8 * z + hidden + 0.6 * gaussian();
  return { z, x, y: 0.5 * x + hidden + 0.6 * gaussian() };
});

test("independent components give both slopes of a loop", () => {
  const { slopes } = independentComponents(new ModelColumns(storeOf(Object.values(loop))), [0, 1, 2, 3]);
  // The product of the two does not depend on the columns' units.
  expect(slopes[2][3] * slopes[3][2]).toBeCloseTo(0.35, 1);
  expect(Math.abs(slopes[3][0])).toBeLessThan(0.05);
});

test("a loop is found by default, and the edges stay a DAG", async () => {
  const graph = await run(loop);
  const feedback = graph.getAttribute("feedback").map(({ source, target }) => `${source}>${target}`);
  expect(feedback).toHaveLength(1);
  const likely = graph
    .filterEdges((_key, { probability }) => probability > 0.6)
    .map((edge) => graph.extremities(edge).join(">"));
  expect([...likely, ...feedback].sort()).toEqual(["a>x", "b>y", "x>y", "y>x"]);
});

test("the two-stage slope is the ratio of the instrument's covariances", () => {
  const [z, x, y] = Object.values(moved).map((values) => standardize(values));
  const [{ slope, bias }] = instrumentedSlopes(storeOf([z, x, y]), {
    effect: 2,
    moved: [{ cause: 1, instruments: [0] }],
    others: [],
  });
  expect(Math.sinh(slope) / 3).toBeCloseTo(dot(z, y) / dot(z, x), 2);
  expect(bias).toBeGreaterThan(1);
});

test("a named instrument directs a Gaussian edge through its hidden cause, and one that nobody named decides nothing false", async () => {
  const graph = await run(moved, { instruments: ["z -> x"] });
  expect(arrowsOf(graph)).toEqual(["x>y", "z>x"]);
  expect(graph.getEdgeAttributes("x", "y")).toMatchObject({ basis: "instrument", decided: true });
  // With no instrument for y, an arrow back and a hidden cause fit Gaussian rows alike.
  const { confounded, feedback = [] } = graph.getAttributes();
  expect(confounded).toMatchObject([{ pair: ["x", "y"] }]);
  expect(feedback.filter(({ decided }) => decided)).toEqual([]);
  expect((await run(moved)).filterEdges((_key, { decided }) => decided)).toEqual([]);
  await expect(run(moved, { instruments: ["w -> x"] })).rejects.toThrow(/"w"/);
});

test("simulated instruments move their variable and nothing else", () => {
  const { truth, columns } = simulate({ variables: 5, instruments: 2, rows: 50 });
  const instruments = Object.keys(columns).filter((name) => name.startsWith("z"));
  expect(instruments.map((name) => [truth.inDegree(name), truth.outNeighbors(name)])).toEqual(
    instruments.map((name) => [0, [name.replace("z", "x")]]),
  );
  expect(instruments).toHaveLength(2);
});

const { columns: noisy } = simulate({
  model: "dag-gaussian",
  variables: 9,
  edges: 12,
  confounded: 2,
  rows: 300,
  seed: 5,
});

test("every arrow has its probabilities, and doubts exactly where it is not decided", async () => {
  const edges = (await run(noisy)).mapEdges((_key, attributes) => attributes);
  expect(edges.some(({ decided }) => !decided)).toBe(true);
  for (const { probability, linkProbability, decided, doubts = [] } of edges) {
    expect(probability > 0 && probability <= linkProbability && linkProbability <= 1).toBe(true);
    expect([decided, doubts.length === 0]).toEqual([probability >= 0.9, probability >= 0.9]);
  }
});

test("minProbability leaves out just the arrows below it, and says so", async () => {
  const [all, likely] = [await run(noisy), await run(noisy, { minProbability: 0.7 })];
  const expected = all.filterEdges((_key, { probability }) => probability >= 0.7);
  expect(expected.length).toBeLessThan(all.size);
  expect(likely.edges()).toEqual(expected);
  expect(likely.getAttribute("separations").filter(({ stage }) => stage === "threshold")).toHaveLength(
    all.size - likely.size,
  );
});

test("following the events gives the final graph", async () => {
  const series = simulate({ variables: 5, lags: 3, rows: 500, seed: 2 }).data;
  for (const [data, options] of [
    [noisy],
    [loop],
    [series, { lags: 1 }],
    [noisy, { around: ["x1"] }],
    [noisy, { resamples: 2, minStability: 1 }],
  ]) {
    const arrows = new Map();
    const graphs = [];
    await discover$(data, { workers: 1, ...options }).forEach((event) => {
      if (event.type === "edge-directed")
        arrows.set(`${[event.source, event.target].sort()}`, `${event.source}>${event.target}`);
      if (event.type === "edge-removed") arrows.delete(`${event.pair.toSorted()}`);
      if (event.type === "dag") graphs.push(event.graph);
    });
    expect([...arrows.values()].sort()).toEqual(arrowsOf(graphs[0]));
  }
});

test("a pair gets the probability that its two-column table does", async () => {
  const { x, y } = simulate({ model: "lsnm-sine-tanh", rows: 400 }).columns;
  const [{ probability }, graph] = [await orientPair(x, y), await run({ x, y }, { transform: "none" })];
  expect(graph.getEdgeAttribute("x", "y", "probability")).toBe(probability);
});
