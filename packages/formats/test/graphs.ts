import { emptyGraph } from "@causeflow/graph";
import { createRandom } from "@causeflow/numerics";

export const AWKWARD_NAMES = [
  ...["a:b", "back\\", "\\N", "&amp;", 'say "hi"', "it's", "</script>", '<img src=x onerror="f()">', "<!--", "]]>"],
  ...["=1+2", "'=1+2", "-x", "@y", "node", "graph", "n1", "%1", "20090", "a -> b", "a,b;c", "$&", " padded "],
  ...["__proto__", "constructor", "遺伝子", "βé🧬", "tab\there", "two\nlines"],
];
export const CONTROL_NAMES = ["bell\u0007", "\u001b[31mred"];

const EVIDENCE = { basis: "direction-test", confidence: 0.97, decided: true, pValue: 2e-7, strength: 0.5, rows: 300 };

/** A result with the given edges: [source, target, attributes that differ from the usual, undirected]. */
export function resultOf(edges, { nodes = [], ...attributes } = {}) {
  const mixed = edges.some((edge) => edge[3]);
  const graph = emptyGraph({ type: mixed ? "mixed" : "directed" });
  const kind = mixed ? "cpdag" : "dag";
  graph.replaceAttributes({
    formatVersion: 1,
    kind,
    separations: [],
    notices: [],
    complete: true,
    options: {},
    rows: 300,
    ...attributes,
  });
  for (const name of [...edges.flatMap((edge) => edge.slice(0, 2)), ...nodes]) graph.mergeNode(name);
  for (const [index, [source, target, own, undirected]] of edges.entries()) {
    const open = undirected && { basis: undefined, confidence: 0.5, decided: false };
    graph[undirected ? "addUndirectedEdgeWithKey" : "addDirectedEdgeWithKey"](`e${index}`, source, target, {
      ...EVIDENCE,
      ...open,
      ...own,
    });
  }
  return graph;
}

export function treeOf(names) {
  return resultOf(names.slice(1).map((name, index) => [names[index >> 1], name]));
}

/** One edge of each kind, from a stopped and resampled search. */
export function mixedResult() {
  return resultOf(
    [
      ["a", "b", { strength: 0.8, stability: { link: 0.95, direction: 0.8 } }],
      ["b", "c", { strength: 0.6, confidence: 0.8999, decided: false }],
      ["c", "d", { strength: 0.4 }, true],
      [
        "a",
        "d",
        { strength: null, pValue: null, confidence: 0.5, decided: false, basis: "tie-break", provisional: true },
      ],
    ],
    { nodes: ["alone"], complete: false },
  );
}

export function largeResult(order) {
  const random = createRandom(1);
  const edges = Array.from({ length: order - 1 }, (_, index) => [
    `gene${random.below(index + 1)}`,
    `gene${index + 1}`,
    { strength: random.unit() },
  ]);
  return resultOf(edges);
}

/** 300 rows in which each edge of the graph is a noisy curve. */
export function dataFor(graph) {
  const random = createRandom(2);
  const columns = new Map(graph.mapNodes((name) => [name, Array.from({ length: 300 }, () => random.gaussian())]));
  graph.forEachEdge((_key, _attributes, source, target) => {
    columns.set(
      target,
      columns.get(target).map((noise, row) => 0.3 * noise + 2 * Math.tanh(columns.get(source)[row])),
    );
  });
  return columns;
}

export function linksOf(graph) {
  return graph
    .mapEdges((_key, _attributes, source, target, _from, _to, undirected) =>
      undirected ? [source, target].sort().join(" -- ") : `${source} -> ${target}`,
    )
    .sort();
}

const effect = (slope, margin = 0.1) => ({ slope, low: slope - margin, high: slope + margin });

/** Signs, doubts, lags, hidden causes and conditions, all at once. */
export function richResult() {
  const graph = resultOf(
    [
      ["a", "b", { strength: 0.8, effect: effect(0.75), actsOn: "mean", basis: "intervention", condition: "drug" }],
      ["b", "c", { strength: 0.7, effect: effect(-1.5), actsOn: "both", test: { method: "carefl-h", flow: "spline" } }],
      ["c", "d", { strength: 0.6, effect: effect(-0.25), decided: false, doubts: ["direction", "weak-link"] }],
      ["d_lag1", "a", { effect: effect(0.01), actsOn: "spread", period: { holds: "in-part", from: "2020-03-01" } }],
      ["d_lag2", "a", { strength: 0.4, effect: effect(1200) }],
      ["b_lag1", "b", { strength: 0.3, effect: effect(0.5) }],
    ],
    {
      nodes: ["e", "f", "a_lag1"],
      confounded: [{ pair: ["d", "e"], pValue: 1e-5, strength: 0.45, rows: 300 }],
      factors: [{ name: "factor1", loadings: { a: 0.5, c: -0.7, f: 0.6 }, share: 0.25 }],
      conditions: [
        { level: "control", rows: 150, targets: [], found: [], unmoved: [] },
        { level: "drug", rows: 150, targets: ["a", "f"], found: ["a"], unmoved: ["f"] },
      ],
    },
  );
  for (const name of graph.filterNodes((node) => node.includes("_lag"))) {
    graph.mergeNodeAttributes(name, { column: name[0], lag: Number(name.at(-1)) });
  }
  return graph;
}

const rated = (probability, linkProbability, own = {}) => ({
  probability,
  linkProbability,
  decided: probability >= 0.9,
  ...(probability < 0.9 && { doubts: [linkProbability < 0.9 ? "weak-link" : "direction"] }),
  ...own,
});

/** An arrow of each standing, a two-way link, a longer loop, and a pair with an arrow and a hidden cause. */
export function ratedResult() {
  const test = { method: "carefl-h", flow: "spline", dependence: { forward: 0.002, backward: 0.031 } };
  return resultOf(
    [
      ["a", "b", rated(0.98, 1, { strength: 0.2, effect: effect(0.75), test })],
      ["b", "c", rated(0.8, 0.85, { effect: effect(-0.5) })],
      ["c", "d", rated(0.55, 0.99, { strength: 0.9 })],
      ["d", "e", rated(0.95, 0.99, { basis: "instrument" })],
    ],
    {
      feedback: [
        { source: "b", target: "a", ...EVIDENCE, ...rated(0.92, 1) },
        { source: "d", target: "b", ...EVIDENCE, ...rated(0.4, 0.6) },
      ],
      confounded: [{ pair: ["d", "e"], probability: 0.85, pValue: 1e-5, strength: 0.45, rows: 300 }],
    },
  );
}
