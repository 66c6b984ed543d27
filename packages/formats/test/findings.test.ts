// Signs, doubts, lags, hidden causes and rankings, written and read back.
import { InputError } from "@causeflow/core";
import { CONFOUNDED, readGivenGraph } from "@causeflow/graph";
import { render } from "@causeflow/report";
import { DirectedGraph } from "graphology";
import { hasCycle } from "graphology-dag";
import gexf from "graphology-gexf";
import graphml from "graphology-graphml";
import { describe, expect, test } from "vitest";
import {
  confoundedOf,
  edgesOf,
  factorsOf,
  foldLags,
  parseGraph,
  parseRanking,
  renderRanking,
  signOf,
  toDot,
} from "../src/index.js";
import { AWKWARD_NAMES, linksOf, mixedResult, resultOf, richResult } from "./graphs.js";

const pairsOf = (graph) => confoundedOf(graph).map(({ pair }) => pair.join(" <-> "));

test("the table shows them all, with one name for each series", async () => {
  expect(await render(richResult(), "table")).toMatchInlineSnapshot(`
    "from       to  lag    effect  acts on  confidence  basis                strength  p-value  rows  note
    a     ->   b           +0.75  mean           0.97  intervention (drug)      0.80     2e-7   300
    b     ->   c            -1.5  both           0.97  direction-test           0.70     2e-7   300
    c     -?>  d           -0.25                 0.97  direction-test           0.60     2e-7   300  undecided: direction, weak-link
    d     ->   a     1  (+0.010)  spread         0.97  direction-test           0.50     2e-7   300  only from 2020-03-01
    d     ->   a     2     +1200                 0.97  direction-test           0.40     2e-7   300
    b     ->   b     1     +0.50                 0.97  direction-test           0.30     2e-7   300
    d     <->  e                                                                0.45     1e-5   300  hidden cause

    factor1, hidden (25% of the variance): c -0.70, f +0.60, a +0.50
    Condition drug was found to act on a; it did not move f.

    6 variables, 6 edges (1 undecided), 1 confounded pair, 1 hidden factor, from 300 rows.
    Linked to no other variable: f
    -?> undecided: this arrow is a guess.
      direction: the other direction fits nearly as well.
      weak-link: the link is too weak to rule out chance.
    <-> a hidden cause acts on both. Neither acts on the other, unless an arrow above says so.
    lag: rows from the cause to the effect; blank within one row.
    effect: mean change for one unit of the cause; in brackets where its sign is unclear.
    "
  `);
});

describe("folding lags", () => {
  test("keeps every edge and its key, and leaves the result alone", () => {
    const result = richResult();
    const folded = foldLags(result);
    expect([folded.nodes(), folded.edges()]).toEqual([[..."abcdef"], result.edges()]);
    expect(
      edgesOf(folded)
        .slice(3)
        .map(({ source, target, lag }) => source + target + lag),
    ).toEqual(["da1", "da2", "bb1"]);
    expect(result.export()).toEqual(richResult().export());
  });

  test("is not done where an edge enters a copy", () => {
    const result = richResult();
    result.addEdge("d_lag2", "b_lag1");
    expect(foldLags(result)).toBe(result);
  });
});

describe("read back", () => {
  test.each(["dot", "csv", "tsv", "sif"])(
    "%s keeps signs, undecided arrows, lags and confounded pairs",
    async (format) => {
      const read = await parseGraph(await render(richResult(), format));
      const claimsOf = (graph) => edgesOf(graph).map((edge) => [edge.source, edge.target, edge.decided, signOf(edge)]);
      expect([claimsOf(read), pairsOf(read)]).toEqual([claimsOf(richResult()), ["d <-> e"]]);
      if (format === "sif") return;
      expect([factorsOf(read), read.hasNode("factor1")]).toEqual([factorsOf(richResult()), false]);
      expect(read.getNodeAttributes("d_lag2")).toEqual({ column: "d", lag: 2 });
    },
  );

  test("CSV keeps all the evidence", async () => {
    const evidenceOf = (graph) => [edgesOf(graph), confoundedOf(graph)];
    expect(evidenceOf(await parseGraph(await render(richResult(), "csv")))).toEqual(evidenceOf(richResult()));
  });

  test.each(["dot", "csv"])("%s keeps a factor apart from a column of its name", async (format) => {
    const factors = [{ name: "a:b", loadings: { "a:b": 1e-7, c: 0.5 }, share: 0.1 }];
    const read = await parseGraph(await render(resultOf([["a:b", "c"]], { factors }), format));
    expect([linksOf(read), read.order]).toEqual([["a:b -> c"], 2]);
    expect(read.getAttribute("factors")[0].loadings).toEqual(factors[0].loadings);
  });

  test.each([mixedResult(), richResult(), resultOf([], { nodes: ["a"] }), resultOf([["a", "b"]])])(
    "the table for people is refused, whole or cut (%#)",
    async (graph) => {
      const table = await render(graph, "table");
      const rows = table.split("\n").filter((line) => / {2}-\??> /.test(line));
      const header = table.split("\n").filter((line) => line.startsWith("from"));
      await expect(parseGraph(table.replaceAll("\n", "\r\n"))).rejects.toThrow(/table for people/);
      await expect(parseGraph([...header, ...rows].join("\n"))).rejects.toThrow(InputError);
      await expect(parseGraph(rows.join("\n"))).rejects.toThrow(InputError);
    },
  );
});

test.each([
  ["typed lines", "a o-> b\nc <-o b\nc o-o d\nd <-> a"],
  ["Tetrad's text", "Graph Nodes:\na;b;c;d\n\nGraph Edges:\n1. a o-> b\n2. c <-o b\n3. c o-o d\n4. d <-> a\n"],
  ["a table", "node1,edge,node2\na,o->,b\nc,<-o,b\nc,o-o,d\nd,<->,a\n"],
  [
    "causal-learn's DOT",
    "digraph { edge [dir=both]; a -> b [arrowtail=odot]; c -> b [arrowtail=normal, arrowhead=odot]; c -> d [arrowtail=odot, arrowhead=odot]; d -> a [arrowtail=normal] }",
  ],
])("a PAG is read from %s", async (_form, text) => {
  const graph = await parseGraph(text);
  expect([linksOf(graph), pairsOf(graph)]).toEqual([["a -> b", "b -> c", "c -- d"], ["a <-> d"]]);
  expect(graph.getDirectedEdgeAttributes("b", "c")).toEqual({ decided: false, doubts: ["hidden-cause"] });
});

test("a given graph's confounded pairs are edges only on request", () => {
  expect(readGivenGraph(richResult()).edges).toHaveLength(6);
  const { edges } = readGivenGraph(richResult(), { confounded: true });
  expect(edges.slice(6)).toMatchObject([{ source: "d", target: "e", marks: CONFOUNDED }]);
});

test("pictures end repression in a bar, and keep undecided apart", async () => {
  const dot = toDot(richResult());
  expect(dot).toMatch(/"a" -> "b" \[penwidth/);
  expect(dot).toMatch(/"b" -> "c" \[arrowhead="nonetee"/);
  expect(dot).toMatch(/"c" -> "d" \[.*style="dashed", arrowhead="nonetee"/);
  const svg = await render(richResult(), "svg");
  expect([/class="node/g, /class="edge/g, /class="edge hidden/g].map((part) => svg.match(part).length)).toEqual([
    7, 10, 4,
  ]);
});

test("a picture says how many of a factor's arrows it leaves out", () => {
  const nodes = Array.from({ length: 40 }, (_, index) => `n${index}`);
  const loadings = Object.fromEntries(nodes.map((name, index) => [name, index / 40]));
  const dot = toDot(resultOf([], { nodes, factors: [{ name: "f", loadings, share: 0.3 }] }));
  expect([dot.includes("24 of 40 arrows"), dot.includes('-> "n16"'), dot.includes('-> "n15"')]).toEqual([
    true,
    true,
    false,
  ]);
});

test.each([
  ["graphml", graphml],
  ["gexf", gexf],
])("%s holds hidden causes as nodes, and stays acyclic", async (format, reader) => {
  const read = reader.parse(DirectedGraph, await render(richResult(), format));
  const hidden = read.filterNodes((_name, { hiddenCause }) => hiddenCause);
  expect(hidden.map((name) => read.outNeighbors(name).sort().join(""))).toEqual(["de", "acf"]);
  expect([hasCycle(read), read.getEdgeAttribute("b", "c", "sign")]).toEqual([false, -1]);
});

test("dagitty gets a latent factor and a two-headed arrow", async () => {
  expect(await render(richResult(), "dagitty")).toMatch(
    /^dag \{.*"factor1" \[latent\].*"d" <-> "e"\n"factor1" -> "c"\n/s,
  );
});

describe("a ranking", () => {
  test.each(["csv", "tsv"])("is written as pySCENIC's %s, and read back", async (format) => {
    const names = AWKWARD_NAMES.filter((name) => !/^ |[\t\n]/.test(name));
    const ranking = names.map((source, at) => ({ source, target: "x", score: 1 - at / 8 }));
    const text = await renderRanking(ranking, format);
    expect(text).toMatch(/^TF[,\t]target[,\t]importance\n/);
    expect(await parseRanking(text)).toEqual(ranking);
  });

  test.each([
    "source;target;score\r\na;b;0,5\r\n",
    ",TF,target,importance\n17,a,b,0.5\n",
    "Gene1\tGene2\tEdgeWeight\na\tb\t0.5\n",
    '"regulatoryGene" "targetGene" "weight"\n"1" "a" "b" 0.5\n',
    '[{"source":"a","target":"b","score":0.5}]',
  ])("is read from %j", async (text) => {
    expect(await parseRanking(text)).toEqual([{ source: "a", target: "b", score: 0.5 }]);
  });

  test("is told from a graph", async () => {
    const own = await render(resultOf([["a", "b", { score: 2 }]]), "csv");
    for (const text of [own, "source,target,weight\na,b,1", "node1,node2,score\na,b,1", "score -> b", '{"score":1}']) {
      expect(await parseRanking(text)).toBeUndefined();
    }
    await expect(parseRanking("TF,target,importance\na,b,NA")).rejects.toThrow(/no number under "importance"/);
  });
});
