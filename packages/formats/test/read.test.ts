import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { readGraph } from "@causeflow/causeflow";
import { InputError } from "@causeflow/core";
import { render } from "@causeflow/report";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { parseGraph } from "../src/read/graph.js";
import { AWKWARD_NAMES, CONTROL_NAMES, largeResult, linksOf, mixedResult, treeOf } from "./graphs.js";

describe.each(["json", "dot", "csv", "tsv"])("our own %s", (format) => {
  const roundTrip = async (graph) => parseGraph(await render(graph, format));

  test("keeps awkward names", async () => {
    const graph = treeOf([...AWKWARD_NAMES, ...CONTROL_NAMES]);
    expect(linksOf(await roundTrip(graph))).toEqual(linksOf(graph));
  });

  test("keeps any names", async () => {
    const unit = fc.oneof(
      fc.constantFrom(..."\\\"'&;<>-=%{}, \t\r\n#nN0"),
      fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
    );
    const names = fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 5 }), { minLength: 2, maxLength: 25 });
    const survives = async (list) => {
      expect(linksOf(await roundTrip(treeOf(list)))).toEqual(linksOf(treeOf(list)));
    };
    await fc.assert(fc.asyncProperty(names, survives), { seed: 1, numRuns: 15 });
  });

  test("keeps undirected, undecided and provisional edges", async () => {
    const read = await roundTrip(mixedResult());
    expect(linksOf(read)).toEqual(["a -> b", "a -> d", "b -> c", "c -- d"]);
    expect([read.getEdgeAttribute("b", "c", "decided"), read.getEdgeAttribute("a", "d", "provisional")]).toEqual([
      false,
      true,
    ]);
  });

  test("keeps a large graph", async () => {
    expect(linksOf(await roundTrip(largeResult(300)))).toEqual(linksOf(largeResult(300)));
  });
});

const CHAIN = ["a -> b", "b -> c"];
const OPEN = ["a -> b", "b -- c"];
const SKELETON = ["a -- b", "b -- c"];

test.each([
  ["source and target", "source,target\na,b\nb,c\n", CHAIN],
  ["a spreadsheet's semicolons, BOM and CRLF", "\ufeffFrom;To;weight\r\na;b;0,5\r\nb;c;1\r\n;;\r\n", CHAIN],
  ["typed spaces, and columns in another order", "effect, cause\nb, a\n\nc, b", CHAIN],
  ["R's write.csv", '"","from","to"\n"1","a","b"\n"2","b","c"\n', CHAIN],
  ["R's write.table", '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n', CHAIN],
  ["no header", "a\tb\nb\tc\n", CHAIN],
  ["one bare line", "a,b", ["a -> b"]],
  ["spaces, weights and a comment", "# my graph\na  b 0.5\nb c 2\n", CHAIN],
  ["networkx's write_edgelist", "a b {}\nb c {'weight': 2, 'sign': 1}\n", CHAIN],
  ["Gephi's edge table", "Source,Target,Type\na,b,Directed\nb,c,Undirected\n", OPEN],
  ["a column of marks", "node1,interaction,node2\na,-->,b\nb,---,c\n", OPEN],
  ["marks and no header", "a,->,b\nb,--,c\n", OPEN],
  ["arrows both ways", "from,to\na,b\nb,c\nc,b\na,b\n", [...CHAIN, "c -> b"]],
  ["ends in no order", "gene1\tgene2\na\tb\nb\tc\n", SKELETON],
  ["STRING's header", "#node1\tnode2\tscore\na\tb\t0.9\nb\tc\t0.4\n", SKELETON],
  ["typed arrows", "b <- a\nb--c\n", OPEN],
  ["typed chains", "a -> b -> c\n", CHAIN],
  ["typed arrows, and a name alone", "a → b\nb -> c\nd\n", CHAIN],
  ["names with hyphens and spaces", "Mkt-RF -> small cap\n", ["Mkt-RF -> small cap"]],
  ["names with arrows in a table", "source,target\na->x,b\n", ["a->x -> b"]],
  ["BEELINE's network", "Gene1,Gene2,Type\na,b,+\nb,c,-\n", CHAIN],
  ["BEELINE's network of repressors", "Gene1,Gene2,Type\na,b,-\nb,c,-\n", CHAIN],
  ["signs where marks might stand", "from,to,type\na,b,+\nb,c,-\n", CHAIN],
  ["titles that are spaced out", "from    to\na       b\nb       c\n", CHAIN],
  ["a header alone", "source,target\n", []],
  [
    "DOT with a chain, a cluster and comments",
    "/* c */ // d\nstrict digraph G { subgraph cluster_0 { a -> b -> c } a -> c [style=invis] }",
    CHAIN,
  ],
  ["undirected DOT", "graph { a -- b; c -- b }", SKELETON],
  ["DOT with dir", "digraph { b -> a [dir=back]; edge [dir=none]; b -> c }", OPEN],
  ["DOT with two heads", "digraph { a -> b; b -> c [dir=both] }", OPEN],
  ["DOT whose labels only decorate", 'digraph { a [label="Age"]; a -> b -> c }', CHAIN],
  [
    "causal-learn's DOT",
    "digraph { 0 [label=a]; 1 [label=b]; 2 [label=c]; 0 -> 1 [arrowhead=normal, arrowtail=none, dir=both]; 1 -> 2 [arrowhead=none, arrowtail=none, dir=both] }",
    OPEN,
  ],
  [
    "Tetrad's text",
    "Graph Nodes:\r\na;b;c\r\n\r\nGraph Edges:\r\n1. a --> b dd nl\r\n2. b --- c\r\n\r\nGraph Attributes:\r\nScore: 1\r\n",
    OPEN,
  ],
  [
    "Tetrad's text with commas and spaces",
    "Graph Nodes:\na,a b,c\n\nGraph Edges:\n1. c <-- a b\n2. c --> a [no edge]:0.1\n",
    ["a b -> c", "c -> a"],
  ],
  [
    "graphology JSON with no options",
    '{"nodes":[{"key":1},{"key":2}],"edges":[{"source":1,"target":2,"undirected":true}]}',
    ["1 -- 2"],
  ],
])("reads %s", async (_form, text, links) => {
  expect(linksOf(await parseGraph(text))).toEqual(links);
});

test("keeps unlinked nodes and an edge list's other columns", async () => {
  expect((await parseGraph("Graph Nodes:\na;b\n\nGraph Edges:\n")).nodes()).toEqual(["a", "b"]);
  expect((await parseGraph("digraph { a; b }")).nodes()).toEqual(["a", "b"]);
  expect((await parseGraph("a -> b\nc")).nodes()).toContain("c");
  const graph = await parseGraph("source,target,weight,pmid\n'=a,b,0.5,007");
  expect(graph.getEdgeAttributes("=a", "b")).toEqual({ weight: 0.5, pmid: "007" });
});

test.each([
  ["nothing", " \n", /empty/],
  ["a data table", "x,y,z\n1,2,3\n4,5,6\n", /is not an edge/],
  ["a data table of two columns", "x,y\n1.5,2.25\n4.1,5\n", /table of data/],
  ["an adjacency matrix", ",a,b\na,0,1\nb,0,0\n", /adjacency matrix/],
  ["an adjacency matrix from R", '"a" "b" "c"\n"a" 0 1 0\n"b" 0 0 1\n"c" 0 0 0\n', /adjacency matrix/],
  ["a row with one name", "source,target\na,\n", /lacks one of its two names/],
  ["DOT that gives two nodes one name", "digraph { 0 [label=a]; 1 [label=a]; 0 -> 1 }", /two nodes.*"a"/],
  ["an unlisted Tetrad node", "Graph Nodes:\na;b\n\nGraph Edges:\n1. a --> c\n", /a --> c/],
  ["broken DOT", "digraph {\n a -> ; }", /not valid DOT.*line 2/],
  ["cut-off JSON", '{"nodes": [', /not valid JSON/],
  [
    "node-link JSON that does not say whether it is directed",
    '{"nodes":[{"id":"a"}],"links":[]}',
    /not a graphology graph/,
  ],
  ["an edge to nowhere", '{"nodes":[{"key":"a"}],"edges":[{"source":"a","target":"b"}]}', /"b"/],
  ["GraphML", '<?xml version="1.0"?><graphml/>', /cannot be read/],
])("refuses %s", async (_form, text, message) => {
  const error = await parseGraph(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

describe("a file", () => {
  const folder = mkdtempSync(join(tmpdir(), "graphs-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const saved = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };

  test("is read in any usual encoding, or gzipped", async () => {
    const json = await render(treeOf(["größe", "β"]), "json");
    for (const bytes of [json, Buffer.from(`\ufeff${json}`, "utf16le"), gzipSync(json)]) {
      expect(linksOf(await readGraph(saved("graph", bytes)))).toEqual(["größe -> β"]);
    }
  });

  test("is named in its faults", async () => {
    await expect(readGraph(saved("bad.json", "{"))).rejects.toThrow(/bad\.json: This is not valid JSON/);
    await expect(readGraph(join(folder, "absent.dot"))).rejects.toThrow(InputError);
  });
});

test.each(["edges", "links"])("reads networkx's node-link JSON, with its %s and attributes", async (list) => {
  const nodes = [{ id: "a", color: "red" }, { id: "b" }, { id: 3 }];
  const saved = { graph: { name: "g" }, nodes, [list]: [{ source: "b", target: 3, weight: 2 }] };
  const graph = await parseGraph(JSON.stringify({ ...saved, directed: true }));
  expect([graph.nodes(), linksOf(graph)]).toEqual([["a", "b", "3"], ["b -> 3"]]);
  expect([graph.getAttributes(), graph.getNodeAttributes("a"), graph.getEdgeAttributes("b", "3")]).toEqual([
    { name: "g" },
    { color: "red" },
    { weight: 2 },
  ]);
  expect((await parseGraph(JSON.stringify({ ...saved, directed: false }))).undirectedSize).toBe(1);
});

test("a graph keeps its loops, and an arrow beside a hidden cause", async () => {
  const graph = await parseGraph("a -> b -> c -> a\nc -> d -> c\na <-> b\n");
  expect(linksOf(graph)).toEqual(["a -> b", "b -> c", "c -> a", "c -> d", "d -> c"]);
  expect(graph.getAttribute("confounded")).toMatchObject([{ pair: ["a", "b"] }]);
  const table = await parseGraph("source,target,probability,feedback\na,b,0.9,\nb,a,0.7,true\n");
  expect(linksOf(table)).toEqual(["a -> b"]);
  expect(table.getAttribute("feedback")).toEqual([{ source: "b", target: "a", probability: 0.7 }]);
});

test.each([
  "Ambiguous triples (i.e. list of triples for which there is ambiguous data about whether they are colliders or not):",
  "Ambiguous triples (i.e. list of triples for which there is ambiguous data\nabout whether they are colliders or not): ",
  "Dotted underline triples:",
])("Tetrad's latent variables are read, and its edges end at %j", async (heading) => {
  const graph = await parseGraph(
    `Graph Nodes:\na;b;(L1)\n\nGraph Edges:\n1. L1 --> a\n2. (L1) --> b\n\n${heading}\n<a, L1, b>\n`,
  );
  expect(linksOf(graph)).toEqual(["L1 -> a", "L1 -> b"]);
  expect(graph.filterNodes((_, { latent }) => latent)).toEqual(["L1"]);
});

test("SIF keeps a spreadsheet from running a name, which reads back", async () => {
  const graph = treeOf(["=1+1", "@b", "'-c"]);
  const text = await render(graph, "sif");
  expect(text).not.toMatch(/(^|\t)[=@]/m);
  expect(linksOf(await parseGraph(text))).toEqual(linksOf(graph));
});
