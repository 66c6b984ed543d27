import { InputError } from "@causeflow/core";
import { render } from "@causeflow/report";
import fc from "fast-check";
import { DirectedGraph, MultiDirectedGraph, UndirectedGraph } from "graphology";
import gexf from "graphology-gexf";
import graphml from "graphology-graphml";
import { DOMParser } from "linkedom";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { FORMATS, formatOfPath, PICTURE_FORMATS } from "../src/formats.js";
import { toDot } from "../src/write/dot.js";
import { AWKWARD_NAMES, CONTROL_NAMES, largeResult, linksOf, mixedResult, resultOf, treeOf } from "./graphs.js";

const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

describe("every format", () => {
  test.each(FORMATS)(
    "%s is repeatable, leaves the graph alone, and takes graphs with nothing in them",
    async (format) => {
      const graph = mixedResult();
      const before = JSON.stringify(graph);
      expect(await render(graph, format, { layout: true })).toBe(await render(mixedResult(), format, { layout: true }));
      expect(JSON.stringify(graph)).toBe(before);
      for (const bare of [new DirectedGraph(), resultOf([], { nodes: ["a"] })]) {
        expect(await render(bare, format, { layout: true })).toMatch(/\n$/);
      }
    },
  );

  test.each(FORMATS)("%s takes another tool's graph, whose attributes only share our names", async (format) => {
    const graph = new UndirectedGraph();
    graph.replaceAttributes({ rows: "many", options: 3, notices: "none" });
    graph.mergeEdge("left", "right", { confidence: "high", strength: [1], stability: null, basis: 7, color: "red" });
    expect(await render(graph, format)).toContain("right");
  });

  test.each(FORMATS)("%s marks a provisional edge", async (format) => {
    const text = await render(mixedResult(), format);
    expect(text).toMatch(
      /[ct]sv/.test(format) ? /^a.d...true.false.true./m : format === "html" ? /"provisional":true/ : /provisional/,
    );
  });

  test.each(FORMATS)("%s holds no raw control character", async (format) => {
    const text = await render(treeOf(CONTROL_NAMES), format);
    const controls = [...text].filter((character) => character < " " && character !== "\n" && character !== "\t");
    expect(controls).toHaveLength(/[ct]sv/.test(format) ? 2 : 0);
  });

  test("unknown formats, extensions and options are refused", async () => {
    expect(formatOfPath("out/Graph.v2.GV")).toBe("dot");
    expect(() => formatOfPath("graph.png")).toThrow(/"graph\.png".*\.svg/);
    expect(() => formatOfPath("pair.dot", PICTURE_FORMATS)).toThrow(/one of \.svg, \.html, \.htm\./);
    await expect(render(mixedResult(), "png")).rejects.toThrow(InputError);
    await expect(render(mixedResult(), "json", { layuot: true })).rejects.toThrow(/"layuot"/);
    await expect(render(mixedResult().export(), "json")).rejects.toThrow(/parseGraph/);
  });
});

describe("the table", () => {
  test("shows doubt, stability and a stopped search", async () => {
    expect(await render(mixedResult(), "table")).toMatchInlineSnapshot(`
      "Incomplete: the search was stopped before it finished.

      from       to  confidence  basis           strength  p-value  rows  link  direction  note
      a     ->   b         0.97  direction-test      0.80     2e-7   300   95%        80%
      b     -?>  c         0.89  direction-test      0.60     2e-7   300                   undecided
      c     --   d                                   0.40     2e-7   300
      a     -?>  d         0.50  tie-break                           300                   provisional

      5 variables, 4 edges (1 undirected, 1 undecided, 1 provisional), from 300 rows.
      No link found so far: alone
      -?> undecided: this arrow is a guess.
      -- linked, with the direction left open.
      provisional: not fully tested, so not a finding.
      link: share of resamples with the link. direction: share of those that point this way.
      "
    `);
  });

  test("aligns wide characters", async () => {
    const lines = (
      await render(
        resultOf([
          ["遺伝子", "x"],
          ["abcdef", "y"],
        ]),
        "table",
      )
    ).split("\n");
    expect([lines[1].slice(0, 7), lines[2].slice(0, 10)]).toEqual(["遺伝子  ->", "abcdef  ->"]);
  });

  test("counts the provisional links that would bury the findings", async () => {
    const untested = Array.from({ length: 80 }, (_, index) => ["hub", `n${index}`, { provisional: true }]);
    const text = await render(resultOf([...untested, ["cause", "effect"]]), "table");
    expect(text.split("\n")[1]).toMatch(/^cause +-> +effect/);
    expect(text).toContain("30 provisional edges not shown");
    expect(text).toContain("81 edges (80 provisional)");
  });
});

describe("pictures", () => {
  test("DOT draws each kind of edge in its own way, with a key", () => {
    const dot = toDot(mixedResult());
    expect(dot).toMatch(/"a" -> "b" \[color="#26323ff5", penwidth=2\.1, label=" 95% \/ 80% "\]/);
    expect(dot).toMatch(/"b" -> "c" \[.*style="dashed"/);
    expect(dot).toMatch(/"c" -> "d" \[dir="none"/);
    expect(dot).toMatch(/"a" -> "d" \[.*style="dotted"/);
    expect(dot).toMatch(/Incomplete.*Dashed.*Dotted.*Percentages/);
    expect(toDot(resultOf([["a", "b"]]))).not.toContain("label");
  });

  test("any small graph can be drawn, whatever its key says", async () => {
    const evidence = fc.constantFrom(
      {},
      { decided: false },
      { provisional: true },
      { stability: { link: 0.4, direction: 1 } },
    );
    const edge = fc.tuple(fc.nat(24), fc.nat(24), evidence, fc.boolean());
    const edges = fc.uniqueArray(edge, { maxLength: 90, size: "max", selector: ([a, b]) => [a, b].sort().join() });
    const drawn = async (list, complete) => {
      const svg = await render(resultOf(list, { complete, nodes: ["", " "] }), "svg");
      expect(svg.match(/class="edge"/g) ?? []).toHaveLength(list.length);
    };
    await fc.assert(fc.asyncProperty(edges, fc.boolean(), drawn), { seed: 1, numRuns: 12 });
  });

  test("SVG shows each name as text", async () => {
    const names = AWKWARD_NAMES.filter((name) => !/^ |[\t\n]/.test(name));
    const svg = new DOMParser().parseFromString(await render(treeOf(names), "svg"), "image/svg+xml");
    expect(names.map((_, index) => svg.querySelector(`#node-${index} text`).textContent)).toEqual(names);
  });
});

describe("a layout", () => {
  test("gives sigma.js what it needs, with causes above their effects", async () => {
    const graph = DirectedGraph.from(JSON.parse(await render(treeOf(["a", "b", "c", "d"]), "json", { layout: true })));
    expect(graph.getNodeAttributes("a")).toEqual({
      label: "a",
      size: 10,
      x: expect.any(Number),
      y: expect.any(Number),
    });
    expect(graph.everyEdge((_key, { type }, _source, _target, from, to) => type === "arrow" && from.y > to.y)).toBe(
      true,
    );
  });

  test("keeps the nodes of a large graph apart", async () => {
    const { nodes } = JSON.parse(await render(largeResult(200), "json", { layout: true }));
    const places = nodes.map((node) => node.attributes);
    const gaps = places.flatMap((a, index) => places.slice(0, index).map((b) => Math.hypot(a.x - b.x, a.y - b.y)));
    expect(Math.min(...gaps)).toBeGreaterThan(60);
  });

  test("is renewed on an edge that has since been directed", async () => {
    const open = JSON.parse(await render(resultOf([["a", "b", {}, true]]), "json", { layout: true })).edges[0]
      .attributes;
    const directed = resultOf([["a", "b", { type: open.type, color: open.color }]]);
    const { type, color } = JSON.parse(await render(directed, "json", { layout: true })).edges[0].attributes;
    expect([open.type, type, color === open.color]).toEqual(["line", "arrow", false]);
  });

  test("does not replace a caller's own", async () => {
    const graph = resultOf([["a", "b"]]);
    graph.updateEachNodeAttributes((name) => ({ x: name === "a" ? 1 : 2, y: 3, label: "Mine" }));
    const { nodes } = JSON.parse(await render(graph, "json", { layout: true }));
    expect(nodes[1].attributes).toMatchObject({ x: 2, y: 3, label: "Mine" });
  });
});

describe.each([
  ["graphml", graphml],
  ["gexf", gexf],
])("graphology's reader of %s", (format, reader) => {
  test("gets the names and the arrows", async () => {
    // These readers build ordinary graphs, which cannot link Object.prototype's names.
    const graph = treeOf(AWKWARD_NAMES.filter((name) => !(name in {})));
    const read = reader.parse(DirectedGraph, await render(graph, format));
    expect([read.nodes(), linksOf(read)]).toEqual([graph.nodes(), linksOf(graph)]);
  });

  test("gets typed evidence, and an undirected edge as two marked arrows", async () => {
    const read = reader.parse(MultiDirectedGraph, await render(mixedResult(), format));
    const between = (source, target) => read.getEdgeAttributes(read.outEdges(source, target)[0]);
    expect(between("a", "b")).toMatchObject({ decided: true, pValue: 2e-7, rows: 300, linkStability: 0.95 });
    expect([between("c", "d").undirected, between("d", "c").undirected, read.size]).toEqual([true, true, 5]);
  });
});

describe("CSV", () => {
  test("guards what a spreadsheet would run, but not negative numbers", async () => {
    const graph = resultOf([["=1+2", "-x", { "+own": "@sum\n1", weight: -2 }]]);
    const [row] = rowsOf(await render(graph, "csv"));
    expect(row).toMatchObject({ source: "'=1+2", target: "'-x", "'+own": "'@sum\n1", weight: "-2" });
  });

  test("has a row for each edge", async () => {
    const rows = rowsOf(await render(mixedResult(), "csv"));
    expect(rows.map(({ directed, decided }) => [directed, decided].join())).toEqual([
      "true,true",
      "true,false",
      "false,false",
      "true,false",
    ]);
    expect(rows[0]).toMatchObject({ pValue: "2e-7", linkStability: "0.95", directionStability: "0.8" });
  });
});

test("dagitty text follows dagitty's own quoting", async () => {
  expect(await render(resultOf([['a"b', "c\\d"]]), "dagitty")).toBe('dag {\n"a\\"b"\n"c\\d"\n"a\\"b" -> "c\\d"\n}\n');
  expect(await render(mixedResult(), "dagitty")).toMatch(/^pdag \{.*"b" -> "c" \[decided=false\]\n"c" -- "d"\n/s);
});

test("dagitty text renames the variables that dagitty refuses, and labels them", async () => {
  const text = await render(treeOf(["node", "node_", "graph", "constructor", "__proto__"]), "dagitty");
  expect(text).toContain('"node__" [label="node"]\n"node_"\n"graph_" [label="graph"]');
  expect(text).toContain('"node__" -> "graph_"\n"node_" -> "constructor_"\n"node_" -> "__proto___"');
});
