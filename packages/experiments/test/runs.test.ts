import { discover, orient } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { DirectedGraph } from "graphology";
import { describe, expect, it } from "vitest";
import { arrowsOf, bytesOf } from "../../pipeline/test/tables.js";
import { parseTargets } from "../src/targets-file.js";

const OPTIONS = { condition: "guide", workers: 1 };
const knockOut = (_value, noise) => -2.5 + 0.4 * noise;
const CHAIN = { a: [], b: ["a"], c: ["b"], d: [] };

/** Linear Gaussian rows, which no direction test can direct. Names that begin with "_" stay hidden. */
function screen(parents, conditions, rows = 120) {
  const random = createRandom(11);
  const table = Object.entries({ control: {}, ...conditions }).flatMap(([guide, actions]) =>
    Array.from({ length: rows }, () => {
      const row = { guide };
      for (const [name, own] of Object.entries<string[]>(parents)) {
        const value = own.reduce((sum, parent) => sum + row[parent], random.gaussian());
        row[name] = actions[name]?.(value, random.gaussian()) ?? value;
      }
      return row;
    }),
  );
  const names = Object.keys(table[0]).filter((name) => !name.startsWith("_"));
  return Object.fromEntries(names.map((name) => [name, table.map((row) => row[name])]));
}

const knockOuts = (names) => Object.fromEntries([...names].map((name) => [`${name}_1`, { [name]: knockOut }]));
const reportOf = (graph, level) => graph.getAttribute("conditions").find((each) => each.level === level);
const decided = (graph) => graph.filterEdges((_, edge) => edge.decided).sort();

describe("conditions", () => {
  const chain = screen(CHAIN, knockOuts("abc"));

  it("direct linear Gaussian edges, and name their evidence", async () => {
    const graph = await discover(chain, OPTIONS);
    expect(graph.nodes()).toEqual(["a", "b", "c", "d"]);
    expect(graph.edges()).toEqual(["a -> b", "b -> c"]);
    expect(graph.getEdgeAttributes("a", "b")).toMatchObject({ basis: "intervention", decided: true });
    expect(graph.getEdgeAttribute("a", "b", "condition")).toMatch(/^[ab]_1$/);
    expect(reportOf(graph, "b_1")).toMatchObject({ level: "b_1", rows: 120, targets: ["b"], found: [], unmoved: [] });
  });

  it("give the same result for any order of rows and columns", async () => {
    const reversed = Object.entries(chain).map(([name, values]) => [name, values.toReversed()]);
    const [first, second] = [chain, Object.fromEntries(reversed.reverse())];
    expect(bytesOf(await discover(second, OPTIONS))).toBe(bytesOf(await discover(first, OPTIONS)));
  });

  it("make no link between columns that they shift together, and find both", async () => {
    const shift = (value) => value + 3;
    const graph = await discover(screen({ a: [], b: [], c: [] }, { drug: { a: shift, b: shift } }), OPTIONS);
    expect(graph.size).toBe(0);
    expect(reportOf(graph, "drug").found).toEqual(["a", "b"]);
  });

  it.each([
    ["a shift", (value) => value + 2.5],
    ["more noise", (value, noise) => value + 3 * noise],
  ])("find a target that gets %s, and not its effects", async (_, act) => {
    const graph = await discover(screen(CHAIN, { drug: { b: act } }, 300), OPTIONS);
    expect(reportOf(graph, "drug").targets).toEqual(["b"]);
    expect(arrowsOf(graph)).toEqual(["a -> b", "b -> c"]);
  });

  it("report a named target that did not move", async () => {
    const graph = await discover(screen(CHAIN, { ...knockOuts("a"), d_1: {} }), OPTIONS);
    expect(reportOf(graph, "d_1").unmoved).toEqual(["d"]);
    expect(graph.getAttribute("notices").find(({ code }) => code === "unmoved-targets").columns).toEqual(["d"]);
  });

  it("expose a confounded pair, and decide no arrow for one where an end reaches the other", async () => {
    const parents = { _h: [], _k: [], a: ["_h"], b: ["_h"], x: ["_k"], m: ["x"], y: ["m", "_k"] };
    const graph = await discover(screen(parents, knockOuts("abxmy"), 200), { ...OPTIONS, factors: 0 });
    expect(graph.getAttribute("confounded").map(({ pair }) => pair.join(""))).toContain("ab");
    expect(decided(graph)).toEqual(["m -> y", "x -> m"]);
  });

  it("doubt an untested link where the tested ones proved confounded", async () => {
    const parents = {
      _h: [],
      _k: [],
      _l: [],
      _m: [],
      a: ["_h"],
      b: ["_h"],
      c: ["_k"],
      d: ["_k"],
      e: ["_l"],
      f: ["_l"],
    };
    const graph = await discover(screen({ ...parents, x: ["_m"], y: ["_m"] }, knockOuts("abcdefy"), 80), OPTIONS);
    const isConfounded = graph.getAttribute("confounded").some(({ pair }) => `${pair.toSorted()}` === "x,y");
    expect(isConfounded || graph.getEdgeAttribute("x", "y", "doubts").includes("hidden-cause")).toBe(true);
  });

  it("do not take a curve that comes back to its level for a hidden cause", async () => {
    const data = screen({ x: [], y: [] }, { x: { x: (_, noise) => -2.6 + 0.3 * noise }, y: { y: knockOut } }, 250);
    data.y = data.y.map(
      (noise, row) => 0.6 * noise + (data.guide[row] === "y" ? 0 : -1.5 * Math.sin(1.2 * data.x[row])),
    );
    expect(arrowsOf(await discover(data, { ...OPTIONS, stopAfter: "cpdag" }))).toEqual(["x -> y"]);
    // The verdict finds an arrow and a hidden cause about as likely here, and must not call the latter likely.
    const confounded = (await discover(data, OPTIONS)).getAttribute("confounded") ?? [];
    expect(confounded.filter(({ probability }) => probability > 0.7)).toEqual([]);
  });

  it("leave undecided what they do not touch, and undirected in a CPDAG", async () => {
    const data = screen({ ...CHAIN, e: ["d"] }, knockOuts("a"));
    expect(decided(await discover(data, OPTIONS))).toEqual(["a -> b", "b -> c"]);
    expect(arrowsOf(await discover(data, { ...OPTIONS, stopAfter: "cpdag" }))).toEqual(["a -> b", "b -> c", "d -- e"]);
  });

  it("obey knowledge, and keep every link of a given graph", async () => {
    const known = await discover(chain, { ...OPTIONS, require: [["b", "a"]], forbid: [["b", "c"]] });
    expect([known.hasEdge("b", "a"), known.hasEdge("b", "c")]).toEqual([true, false]);
    const given = new DirectedGraph();
    for (const [x, y] of ["ab", "ba", "bc", "cb", "cd", "dc"]) given.mergeEdge(x, y);
    const oriented = await orient(given, chain, OPTIONS);
    expect(oriented.size).toBe(3);
    expect(arrowsOf(oriented).slice(0, 2)).toEqual(["a -> b", "b -> c"]);
  });

  it("allow for gaps, categories and a batch that is tied to the conditions", async () => {
    const batch = chain.guide.map((guide, row) => (guide === "a_1" || row % 3 === 0 ? "late" : "early"));
    const data = {
      ...chain,
      batch,
      a: chain.a.map((value, row) => (row % 10 === 0 ? null : value)),
      c: chain.c.map((value) => (value > -1 ? "high" : "low")),
      d: chain.d.map((value, row) => value + (batch[row] === "late" ? 3 : 0)),
    };
    const graph = await discover(data, { ...OPTIONS, adjust: ["batch"] });
    expect(decided(graph)).toEqual(["a -> b", "b -> c"]);
    expect(reportOf(graph, "a_1").found).toEqual([]);
  });

  it("name a column that only the condition changes", async () => {
    const graph = await discover({ ...chain, dose: chain.guide.map((guide) => guide.charCodeAt(0) / 7) }, OPTIONS);
    expect(graph.edges()).toEqual(["a -> b", "b -> c"]);
    expect(graph.getAttribute("notices").find(({ code }) => code === "fixed-by-condition").columns).toEqual(["dose"]);
  });

  it("count in resamples too", async () => {
    const graph = await discover(chain, { ...OPTIONS, resamples: 3 });
    expect(graph.getEdgeAttribute("a", "b", "stability")).toEqual({ link: 1, direction: 1 });
  });

  it("are needed for targets", async () => {
    await expect(discover(chain, { targets: { a_1: ["a"] } })).rejects.toThrow(/--condition/);
  });
});

describe("a file of targets", () => {
  it.each([
    "condition,target\nctl,\ndrug,A\ndrug,B\nother,?\n",
    "\uFEFFCondition;Targets\r\nctl;NA\r\ndrug;A;B\r\n\r\n",
    "# from the lab\nctl\t\ndrug\tA\tB\n",
    '"","condition","target"\n"1","ctl",NA\n"2","drug","A"\n"3","drug","B"\n',
    '"condition" "target"\n"1" "ctl" NA\n"2" "drug" "A"\n"3" "drug" "B"\n',
    "target_gene,sequence,well\nnon-targeting,ACGT,ctl\nA,CCGT,drug\nB,TTGA,drug\n",
    "condition,target_1,target_2\nctl,,\ndrug,A,B\n",
  ])("is read from %j", async (text) => {
    expect(await parseTargets(text, "targets.csv", "well")).toEqual({ ctl: [], drug: ["A", "B"] });
  });

  it("is refused, by name, if it has no pairs", async () => {
    await expect(parseTargets("A\nB\n", "genes.txt", "guide")).rejects.toThrow(/genes.txt.*condition,target/);
    await expect(parseTargets("condition,target\n,A\n", "t.csv", "guide")).rejects.toThrow(/Line 2/);
  });
});
