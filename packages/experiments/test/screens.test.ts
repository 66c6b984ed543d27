import { discover, rankEdges } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import { arrowsOf, bytesOf } from "../../pipeline/test/tables.js";

const OPTIONS = { condition: "guide", workers: 1, factors: 0 };
const reportOf = (graph, level) => graph.getAttribute("conditions").find((each) => each.level === level);
const columnsOf = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));

/** Each guide's rows, in which every gene is its parents' sum. `set` gives a gene's level where a guide fixes it. */
function screen(parents, guides, rows, set, seed = 5) {
  const random = createRandom(seed);
  const draw = (guide, index) => {
    const row = { guide };
    for (const [name, own] of Object.entries<string[]>(parents)) {
      const noise = random.gaussian();
      row[name] = noise + (set(guide, name, index) ?? own.reduce((sum, parent) => sum + 0.8 * row[parent], 0));
    }
    return row;
  };
  return columnsOf(guides.flatMap((guide) => Array.from({ length: rows }, (_, index) => draw(guide, index))));
}

describe("a screen of few rows and no control", () => {
  const parents = {
    a: [],
    b: ["a"],
    c: ["b"],
    d: [],
    e: ["d"],
    ...Object.fromEntries([..."fghijklmnopqrstuvwxyzABCDEFGH"].map((name) => [name, []])),
  };
  const guides = Object.keys(parents).map((name) => `${name}_KO`);
  const table = (rows) => screen(parents, guides, rows, (guide, name) => (guide === `${name}_KO` ? -16 : undefined));

  it.each([1, 2])("gives the direct effects from %i a gene", async (rows) => {
    const graph = await discover(table(rows), OPTIONS);
    expect(arrowsOf(graph)).toEqual(expect.arrayContaining(["a -> b", "b -> c", "d -> e"]));
    expect(graph.hasEdge("a", "c")).toBe(false);
    expect(graph.getAttribute("notices").map(({ code }) => code)).toContain("small-conditions");
  });

  it("takes no wild reading for an effect", async () => {
    const { unit } = createRandom(3);
    const guide = [...guides, ...guides, ...guides, ...Array(12).fill("control")];
    const skewed = Object.keys(parents).map((name) => [
      name,
      guide.map((own) => (own === `${name}_KO` ? -4 : 0) - Math.log(unit())),
    ]);
    const graph = await discover({ guide, ...Object.fromEntries(skewed) }, OPTIONS);
    expect(graph.filterEdges((_, { decided }) => decided)).toEqual([]);
  });

  it("gives the same result for any order, and obeys knowledge", async () => {
    const data = table(2);
    const reversed = Object.fromEntries(
      Object.entries(data)
        .map(([name, values]) => [name, values.toReversed()])
        .reverse(),
    );
    expect(bytesOf(await discover(reversed, OPTIONS))).toBe(bytesOf(await discover(data, OPTIONS)));
    const known = await discover(data, { ...OPTIONS, forbid: [["a", "b"]], require: [["e", "d"]] });
    expect([known.hasEdge("a", "b"), known.hasEdge("e", "d")]).toEqual([false, true]);
  });

  it("reads a skewed column that reaches below zero", async () => {
    const data = table(2);
    const graph = await discover(
      { ...data, f: data.f.map((value, row) => Math.exp(value + (data.guide[row] === "g_KO" ? 8 : 0)) - 1) },
      OPTIONS,
    );
    expect(graph.hasEdge("g", "f")).toBe(true);
  });

  it("ranks the direct effects first", async () => {
    const ranking = await rankEdges(table(2), { ...OPTIONS, limit: 3 });
    expect(ranking.map(({ source, target }) => source + target).sort()).toEqual(["ab", "bc", "de"]);
  });
});

describe("a knock-out that acts through the protein, which the readings do not show", () => {
  const genes = { A: [], B: [], C: [], D: [], E: [], F: [] };
  const guides = ["NTg1", "NTg2", "Ag1", "Ag2", "Ag3", "Eg1", "Eg2", "Fg1"];

  it("reaches what its guides move together, and not what one of them hits alone", async () => {
    const set = (guide, name) =>
      (guide[0] === "A" && "AB".includes(name)) || (guide === "Ag2" && name === "D") ? -1.5 : undefined;
    const graph = await discover(screen(genes, guides, 60, set), OPTIONS);
    expect(arrowsOf(graph)).toEqual(["A -> B"]);
    expect([reportOf(graph, "Ag1").found, reportOf(graph, "Ag2").found]).toEqual([[], ["D"]]);
  });

  it("reaches it even through a loop, whose members each explain the other", async () => {
    const moved = { A: "ABCD", B: "BCD", C: "BCD" };
    const set = (guide, name) => (moved[guide[0]]?.includes(name) ? -1.5 : undefined);
    const graph = await discover(screen(genes, ["NTg1", "Ag1", "Bg1", "Cg1", "Eg1", "Fg1"], 60, set), OPTIONS);
    for (const { source, target } of graph.getAttribute("feedback") ?? []) graph.addEdge(source, target);
    const reaches = (from, to) => {
      const reached = new Set([from]);
      for (const node of reached) for (const next of graph.outNeighbors(node)) reached.add(next);
      return reached.has(to);
    };
    expect(["AB", "AC", "AD", "BD", "CD"].filter(([from, to]) => !reaches(from, to))).toEqual([]);
  });

  it("links nothing through the cells that escaped it, and counts them", async () => {
    const set = (guide, name, row) => (guide[0] === "A" && "ABCD".includes(name) && row % 3 > 0 ? -2.5 : undefined);
    const graph = await discover(screen(genes, guides, 150, set), OPTIONS);
    expect(arrowsOf(graph)).toEqual(["A -> B", "A -> C", "A -> D"]);
    expect(reportOf(graph, "Ag1").rows).toBe(150);
    expect(Math.abs(reportOf(graph, "Ag1").escaped - 50)).toBeLessThan(8);
  });
});

describe("a condition's report", () => {
  const data = screen({ a: [], b: ["a"], c: ["b"], d: [] }, ["control", "a_1", "b_1", "d_1"], 300, (guide, name) =>
    guide === `${name}_1` ? -3 : undefined,
  );

  it("has the shifts that the model's own numbers give, measured and predicted", async () => {
    const { shifts, explained, escaped } = reportOf(await discover(data, OPTIONS), "a_1");
    const expected = { b: (-3 * 0.8) / Math.hypot(1, 0.8), c: (-3 * 0.64) / Math.hypot(1, 0.8, 0.64) };
    expect(shifts.map(({ variable }) => variable)).toEqual(["b", "c"]);
    for (const { variable, measured, predicted } of shifts) {
      for (const shift of [measured, predicted]) expect(Math.abs(shift - expected[variable])).toBeLessThan(0.3);
    }
    expect(explained).toBeGreaterThan(0.95);
    expect(escaped).toBeUndefined();
  });
});
