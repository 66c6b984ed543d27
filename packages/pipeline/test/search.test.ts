import { discover, discoverCpdag, orient } from "@causeflow/causeflow";
import { createRandom, mean } from "@causeflow/numerics";
import { compareGraphs, simulate } from "@causeflow/simulation";
import { describe, expect, it } from "vitest";

const find = (data, options) => discover(data, { workers: 1, ...options });
const arrowsOf = (graph, keep = () => true) =>
  graph
    .filterEdges((_, attributes) => keep(attributes))
    .map((edge) => graph.extremities(edge).join(">"))
    .sort();
const codesOf = (graph) => graph.getAttribute("notices").map(({ code }) => code);

/** A linear Gaussian table from each column's parents, listed in causal order. */
function linearGaussian(parents, rows = 1000) {
  const { gaussian } = createRandom(1);
  const columns = {};
  for (const [name, own] of Object.entries(parents)) {
    columns[name] = Array.from({ length: rows }, (_, row) =>
      [...own].reduce((sum, parent) => sum + 0.8 * columns[parent][row], gaussian()),
    );
  }
  return columns;
}

async function meanF1(model, options, change = (column) => column) {
  const scores = [];
  for (const seed of [1, 2, 3]) {
    const { columns, truth } = simulate({ model, variables: 12, edges: 22, rows: 800, seed });
    const data = Object.fromEntries(Object.entries(columns).map(([name, values], at) => [name, change(values, at)]));
    scores.push(compareGraphs(await find(data, options), truth).arrows.f1);
  }
  return mean(scores);
}

describe("refinement", () => {
  it.each(["dag-lsnm", "dag-interacting", "dag-lingam"])("recovers dense %s graphs", async (model) =>
    expect(await meanF1(model)).toBeGreaterThan(0.93),
  );

  it("repairs what PC gets wrong on linear Gaussian data", async () =>
    expect(await meanF1("dag-gaussian")).toBeGreaterThan((await meanF1("dag-gaussian", { refine: false })) + 0.1));

  it("loses nothing to a wild value in every column", async () =>
    expect(await meanF1("dag-lsnm", {}, (values, at) => values.with(at, 1e9))).toBeGreaterThan(0.93));

  it("restores a link whose two paths cancel", async () => {
    const { unit } = createRandom(2);
    const a = Array.from({ length: 1000 }, () => unit() - 0.5);
    const b = a.map((value) => value + unit() - 0.5);
    const c = b.map((value, row) => value - a[row] + 2 * (unit() - 0.5));
    expect((await discoverCpdag({ a, b, c }, { workers: 1 })).areNeighbors("a", "c")).toBe(false);
    expect(arrowsOf(await find({ a, b, c }))).toEqual(["a>b", "a>c", "b>c"]);
  });
});

it("both causes of a yes-or-no outcome very likely point into it", async () => {
  const { gaussian, unit } = createRandom(3);
  const [a, b] = [gaussian, unit].map((draw) => Array.from({ length: 1500 }, draw));
  const ill = a.map((value, row) => unit() < 1 / (1 + Math.exp(3 - 2 * value - 6 * b[row])));
  expect(arrowsOf(await find({ a, b, ill }), ({ probability }) => probability > 0.8)).toEqual(["a>ill", "b>ill"]);
});

it("a bare skeleton is directed as well as a graph found from scratch", async () => {
  const { columns, truth } = simulate({ model: "dag-lingam", variables: 14, edges: 32, rows: 800 });
  const graph = await orient(
    { ...truth.export(), options: {}, edges: truth.export().edges.map((edge) => ({ ...edge, undirected: true })) },
    columns,
    { workers: 1 },
  );
  expect(compareGraphs(graph, truth).shd).toBe(0);
});

describe("on linear Gaussian data", () => {
  const table = linearGaussian({ a: "", b: "", c: "ab", d: "c", p: "", q: "p", r: "q" });

  it.each([{}, { refine: false }, { test: "fisher-z" }])(
    "what the equivalence class fixes is likely, and nothing else is decided: %o",
    async (options) => {
      const graph = await find(table, options);
      expect(graph.size).toBe(5);
      const fixed = ["a>c", "b>c", "c>d"];
      expect(arrowsOf(graph, ({ probability }) => probability > 0.6)).toEqual(expect.arrayContaining(fixed));
      expect(arrowsOf(graph, ({ decided }) => decided).filter((arrow) => !fixed.includes(arrow))).toEqual([]);
      expect(arrowsOf(graph, ({ basis }) => basis === "collider")).toEqual(["a>c", "b>c"]);
    },
  );

  it("a caller's scorer directs the rest, and its doubt is passed on", async () => {
    const scorer = (questions) => questions.map(({ x }) => (x === "p" ? 0.5 : 0.2));
    const graph = await find(table, { scorer });
    expect(graph.getEdgeAttributes("r", "q")).toMatchObject({
      basis: "direction-test",
      confidence: 0.8,
      decided: false,
    });
    expect(graph.getEdgeAttribute("q", "p", "confidence")).toSatisfy(
      (confidence) => confidence > 0.7 && confidence < 0.8,
    );
  });
});

describe("notices", () => {
  const names = [..."abcdefghij"];
  const { z, ...driven } = linearGaussian({ z: "", ...Object.fromEntries(names.map((name) => [name, "z"])) });

  it("a hidden common cause is named, and no arrow among its effects is decided", async () => {
    const graph = await find(driven);
    expect(graph.getAttribute("notices")).toContainEqual(
      expect.objectContaining({ code: "hidden-common-cause", columns: names }),
    );
    expect(arrowsOf(graph, ({ decided }) => decided)).toEqual([]);
  });

  it("the same cause, once observed, raises no alarm", async () => {
    const graph = await find({ ...driven, hub: z });
    expect([codesOf(graph), graph.degree("hub")]).toEqual([[], 10]);
  });

  it("nor does a dense graph", async () => {
    const { columns } = simulate({ variables: 15, edges: 35, rows: 500 });
    expect(codesOf(await discoverCpdag(columns, { workers: 1 }))).toEqual([]);
  });

  it("a result says when a chosen direction test used only some rows", async () => {
    const options = { method: "anm-mm", preset: "paper" };
    expect(codesOf(await find(linearGaussian({ a: "", b: "a" }, 300), options))).toEqual(["rows-sampled"]);
    expect(codesOf(await find(linearGaussian({ a: "", b: "a" }, 60), options))).toEqual([]);
  });

  it("a result says when fits used only some rows, and when a pair had too few", async () => {
    expect(codesOf(await find(linearGaussian({ a: "", b: "a" }, 12_000)))).toEqual(["rows-sampled"]);
    const { a, b, c } = linearGaussian({ a: "", b: "a", c: "a" }, 200);
    const graph = await find({ a, b: b.fill(null, 0, 100), c: c.fill(null, 105) });
    expect(graph.getAttribute("notices")).toContainEqual(
      expect.objectContaining({ code: "too-few-shared-rows", columns: ["b", "c"] }),
    );
  });
});
