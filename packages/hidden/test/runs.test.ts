import { discover, simulate } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import { arrowsOf, bytesOf } from "../../pipeline/test/tables.js";

const find = (data, options) => discover(data, { workers: 1, ...options });
const factorsOf = (graph) => graph.getAttribute("factors") ?? [];
/** At the tests' level, about one of a table's unlinked pairs is linked by chance. */
const clearEdges = (graph) => graph.filterEdges((_, { pValue }) => pValue < 1e-5);
const linksOf = (graph) =>
  clearEdges(graph)
    .map((edge) => graph.extremities(edge).sort().join("-"))
    .sort();

/** One hidden factor behind every column, and the arrows c0 -> c1 and c2 -> c3. */
function market(size, rows) {
  const random = createRandom(3);
  const factor = Array.from({ length: rows }, random.gaussian);
  const columns = {};
  for (let at = 0; at < size; at++) {
    const cause = at === 1 || at === 3 ? columns[`c${at - 1}`] : undefined;
    columns[`c${at}`] = factor.map((level, row) => level + (cause?.[row] ?? 0) + random.between(-1.5, 1.5));
  }
  return columns;
}

describe("a hidden factor", () => {
  const columns = market(10, 400);
  const TRUE_LINKS = ["c0-c1", "c2-c3"];

  it("is found, with its loadings, and leaves the true links", async () => {
    const graph = await find(columns);
    expect(linksOf(graph)).toEqual(TRUE_LINKS);
    expect(graph.size).toBeLessThan(5);
    expect(factorsOf(graph)).toHaveLength(1);
    const { loadings } = factorsOf(graph)[0];
    for (let at = 4; at < 10; at++) expect(Math.abs(loadings[`c${at}`] - 1 / Math.sqrt(1.75))).toBeLessThan(0.12);
    expect(graph.getAttribute("notices").map(({ code }) => code)).toContain("hidden-common-cause");
  });

  it.each([
    ["its own square", 1, (own) => own * own - 1],
    ["a second factor", 2, (_, other) => Math.SQRT2 * other],
  ])("beside %s counts as %i", async (_, count, second) => {
    const random = createRandom(5);
    const [own, other] = [0, 1].map(() => Array.from({ length: 600 }, random.gaussian));
    const wide = Array.from({ length: 30 }, (_, at) => [
      `c${at}`,
      own.map((level, row) => level + (at % 2 ? 0.3 : -0.3) * second(level, other[row]) + random.gaussian()),
    ]);
    expect(factorsOf(await find(Object.fromEntries(wide), { stopAfter: "cpdag" }))).toHaveLength(count);
  });

  it("is not made of an observed hub that acts through a curve", async () => {
    const { gaussian } = createRandom(6);
    const hub = Array.from({ length: 800 }, gaussian);
    const targets = Array.from({ length: 14 }, (_, at) => [
      `t${at}`,
      hub.map((level) => 1.5 * Math.tanh(level) + gaussian()),
    ]);
    const graph = await find({ hub, ...Object.fromEntries(targets) });
    expect([factorsOf(graph).length, graph.outDegree("hub")]).toEqual([0, 14]);
  });

  it("leaves no link from a faint second one, however many the rows", async () => {
    const { gaussian } = createRandom(4);
    const [strong, faint] = [0, 1].map(() => Array.from({ length: 10_000 }, gaussian));
    const wide = Array.from({ length: 8 }, (_, at) => [
      `c${at}`,
      strong.map((level, row) => level + (at < 3 ? 0.27 * faint[row] : 0) + gaussian()),
    ]);
    const graph = await find(Object.fromEntries(wide), { factors: 1, stopAfter: "cpdag" });
    expect(graph.size).toBe(0);
  });

  it("links other columns where it is turned off", async () => {
    const graph = await find(columns, { factors: 0, stopAfter: "cpdag" });
    expect(factorsOf(graph)).toEqual([]);
    expect(graph.size).toBeGreaterThan(5);
  });

  it("is found with missing cells and late starts", async () => {
    const random = createRandom(2);
    const gapped = Object.entries(columns).map(([name, values], at) => [
      name,
      values.map((value, row) => (random.unit() < 0.08 || (at > 7 && row < 150) ? null : value)),
    ]);
    const graph = await find(Object.fromEntries(gapped));
    expect([factorsOf(graph).length, linksOf(graph)]).toEqual([1, TRUE_LINKS]);
  });

  it("is found where a column's causes were never measured in the same rows", async () => {
    const { c0, c2, c4 } = columns;
    const halves = [c0, c2].map((values, half) => values.map((value, row) => (row % 2 === half ? value : null)));
    const sum = c4.map((value, row) => value + 2 * (c0[row] + c2[row]));
    const graph = await find({ ...columns, c0: halves[0], c2: halves[1], c4: sum });
    expect([factorsOf(graph).length, graph.areNeighbors("c0", "c2")]).toEqual([1, false]);
  });

  it("is found among more columns than rows", async () => {
    const graph = await find(market(70, 60), { stopAfter: "cpdag" });
    expect(factorsOf(graph)).toHaveLength(1);
    expect(graph.size).toBeLessThan(8);
  });

  it("leaves knowledge in force", async () => {
    const graph = await find(columns, { require: ["c4 -> c5"], forbid: ["c0 -> c1", "c2 -- c3"] });
    expect(factorsOf(graph)).toHaveLength(1);
    expect(arrowsOf(graph)).toEqual(expect.arrayContaining(["c1 -> c0", "c4 -> c5"]));
    expect(graph.areNeighbors("c2", "c3")).toBe(false);
  });

  it("is accounted for in every resample, with the same bytes on one thread and two", async () => {
    const graph = await find(columns, { resamples: 2 });
    expect(clearEdges(graph).map((edge) => graph.getEdgeAttribute(edge, "stability").link)).toEqual([1, 1]);
    expect(bytesOf(await find(columns, { resamples: 2, workers: 2 }))).toBe(bytesOf(graph));
  });
});

it("takes the factor in place of an index of four columns", async () => {
  const { c4, c5, c6, c7 } = market(8, 400);
  const index = c4.map((own, row) => (own + c5[row] + c6[row] + c7[row]) / 4);
  const graph = await find({ c4, c5, c6, c7, index }, { adjust: ["index"] });
  expect([factorsOf(graph).length, linksOf(graph)]).toEqual([1, []]);
});

it.each([
  ["is a pathway where a knock-out drives it", 1.5, 0],
  ["stays where a knock-out only moves one of its columns", 0, 1],
])("a factor %s", async (_, drive, count) => {
  const { gaussian } = createRandom(8);
  const guide = Array.from({ length: 600 }, (_, row) => (row % 3 ? "control" : "target"));
  const activity = guide.map((level) => gaussian() - (level === "target" ? drive : 0));
  const genes = Array.from({ length: 9 }, (_, at) => [`g${at}`, activity.map((level) => level + gaussian())]);
  const target = activity.map((level, row) => (guide[row] === "target" ? -3 : level) + gaussian());
  const graph = await find({ guide, target, ...Object.fromEntries(genes) }, { condition: "guide", stopAfter: "cpdag" });
  expect(factorsOf(graph)).toHaveLength(count);
});

it("accounts for a batch with 150 levels, and makes it no node", async () => {
  const random = createRandom(3);
  const codes = Array.from({ length: 750 }, () => random.below(150));
  const shifts = Array.from({ length: 150 }, () => 2 * random.gaussian());
  const [a, own, c, d] = [0, 1, 2, 3].map(() => codes.map((code) => shifts[code] + random.between(-1, 1)));
  const b = own.map((value, row) => value + a[row]);
  const graph = await find({ a, b, c, d, batch: codes.map((code) => `plate ${code}`) }, { adjust: ["batch"] });
  expect([graph.nodes().sort(), arrowsOf(graph)]).toEqual([["a", "b", "c", "d"], ["a -> b"]]);
});

describe("a pair with an instrument", () => {
  /** instrument -> x, and either x -> y or a hidden cause of both. */
  function table(confounded) {
    const random = createRandom(2);
    const draw = () => Array.from({ length: 1000 }, () => random.between(-1, 1));
    const [instrument, hidden] = [draw(), draw()];
    const x = draw().map((noise, row) => instrument[row] + hidden[row] + 0.5 * noise);
    return { instrument, x, y: draw().map((noise, row) => (confounded ? hidden : x)[row] + 0.5 * noise) };
  }

  it("is put down to a hidden cause if the instrument does not reach its other end", async () => {
    const graph = await find(table(true));
    expect(graph.getAttribute("confounded").map(({ pair }) => pair.toSorted())).toEqual([["x", "y"]]);
    // An arrow from y is no worse a story than the hidden cause, but the instrument rules out one from x.
    expect(graph.filterEdges((_, { decided }) => decided)).toEqual(["instrument -> x"]);
    expect(graph.hasDirectedEdge("x", "y")).toBe(false);
  });

  it("keeps its arrow if it does", async () => {
    const graph = await find(table(false));
    expect([graph.getAttribute("confounded") ?? [], arrowsOf(graph)]).toEqual([[], ["instrument -> x", "x -> y"]]);
  });
});

it("gives doubts to every undecided edge, and to no decided one", async () => {
  const edges = [];
  for (const options of [{}, { confounded: 1 }, { measurementNoise: 0.7 }, { readout: "ceiling" }]) {
    const { columns } = simulate({ variables: 5, edges: 4, rows: 200, ...options });
    edges.push(...(await find(columns)).mapEdges((_, attributes) => attributes));
  }
  expect(new Set(edges.map(({ decided }) => decided))).toEqual(new Set([true, false]));
  for (const { decided, doubts = [], confidence } of edges) {
    expect(doubts.length === 0).toBe(decided);
    if (decided) expect(confidence).toBeGreaterThanOrEqual(0.9);
  }
});
