// What the caller knows, as far as it bears on effects: instruments, and the links that cannot be.

import type { Notice } from "@causeflow/core";
import { createMatcher, listed } from "@causeflow/core";
import type { GivenGraph, KnowledgeOptions, NamedPair } from "@causeflow/graph";
import { compileKnowledge, DIRECTED, GIVEN, laggedName, namesInRules, pairName } from "@causeflow/graph";
import type { Grounds } from "./model/grounds.js";
import type { Pair } from "./model/structure.js";

/** The pairs that are both among the variables, once each and in an order that owes nothing to their names. */
export function placed(pairs: readonly NamedPair[], positions: ReadonlyMap<string, number>): Pair[] {
  const known = pairs
    .map((pair) => pair.flatMap((name) => positions.get(name) ?? []))
    .filter(({ length }) => length === 2);
  return [...new Map(known.map(([from, to]): [string, Pair] => [`${from} ${to}`, [from, to]])).values()].sort(
    (a, b) => a[0] - b[0] || a[1] - b[1],
  );
}

/** The graph as the instruments have it: each points to what it moves, and to nothing else but other instruments. */
export function obeying(graph: GivenGraph, named: readonly NamedPair[]): { graph: GivenGraph; notices: Notice[] } {
  const nodes = new Set(graph.nodes.map(({ key }) => key));
  const pairs = named.filter(([, moved]) => nodes.has(moved));
  const [instruments, linked] = [
    new Set(pairs.map(([instrument]) => instrument)),
    new Set(pairs.map((pair) => pairName(...pair))),
  ];
  const others = graph.edges.filter(({ source, target }) => !linked.has(pairName(source, target)));
  const leaks = new Set(others.filter(({ source, target }) => instruments.has(source) && !instruments.has(target)));
  const arrows = [...new Map(pairs.map((pair) => [pairName(...pair), pair])).values()].map(([source, target]) => ({
    source,
    target,
    marks: DIRECTED,
    attributes: GIVEN,
  }));
  const message = `Left out the graph's ${listed(Array.from(leaks, ({ source, target }) => `${source} -> ${target}`))}, as an instrument acts only through what it moves.`;
  return {
    graph: {
      ...graph,
      nodes: [
        ...graph.nodes,
        ...[...instruments].filter((name) => !nodes.has(name)).map((key) => ({ key, attributes: {} })),
      ],
      edges: [...others.filter((edge) => !leaks.has(edge)), ...arrows],
    },
    notices:
      leaks.size > 0
        ? [{ code: "instrument-arrows", message, columns: [...new Set(Array.from(leaks, ({ source }) => source))] }]
        : [],
  };
}

function namesIn({ forbid = [], tiers = [], causeOnly = [] }: KnowledgeOptions): string[] {
  return [
    ...namesInRules(forbid),
    ...tiers.flatMap((tier) => (Array.isArray(tier) ? tier : tier.columns)),
    ...causeOnly,
  ];
}

/** Whether the knowledge that a search was given allows a link. It may name columns that the graph no longer shows. */
export function allowedBy(
  { forbid, tiers, causeOnly, regulators }: KnowledgeOptions,
  names: readonly string[],
  depth: number,
  instruments: readonly Pair[],
): NonNullable<Grounds["mayCause"]> {
  const options = { forbid, tiers, causeOnly, regulators };
  const nodes = Array.from({ length: depth + 1 }, (_, lag) =>
    names.map((column) => ({ name: laggedName(column, lag), column, lag })),
  ).flat();
  const match = createMatcher(nodes.map(({ name }) => name));
  const absent = [...new Set(namesIn(options))]
    .filter((name) => match(name).length === 0)
    .map((name) => ({ name, column: name, lag: 0 }));
  const { forbids } = compileKnowledge(options, [...nodes, ...absent]);
  const outside = new Set(instruments.map(([instrument]) => instrument));
  return ({ variable, lag }, target) =>
    (variable === target || !(outside.has(target) || (lag === 0 && outside.has(variable)))) &&
    !forbids(lag * names.length + variable, target);
}
