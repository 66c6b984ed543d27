import { createMatcher, refuseAll, unknownColumn } from "@causeflow/core";
import type { AnyGraph } from "./edges.js";
import { confoundedOf, feedbackOf } from "./findings.js";

/** Cuts a graph down, in place, to the named variables, their own edges and what those lead to. */
export function cutAround(graph: AnyGraph, patterns: readonly string[]): void {
  const names = graph.nodes();
  const match = createMatcher(names);
  refuseAll(patterns.filter((pattern) => match(pattern).length === 0).map((pattern) => unknownColumn(pattern, names)));
  const focus = new Set(patterns.flatMap(match).map((at) => names[at]));
  const touches = (ends: readonly string[]): boolean =>
    ends.some((end) => focus.has(end) || focus.has(graph.getNodeAttribute(end, "column")));
  for (const edge of graph.filterEdges((_key, _attributes, source, target) => !touches([source, target])))
    graph.dropEdge(edge);
  const { confounded, feedback, separations, linked, factors } = graph.getAttributes();
  const pairs = confoundedOf(graph).map(({ pair }) => pair);
  const loops = feedbackOf(graph).map(({ source, target }) => [source, target]);
  const paired = new Set([...pairs, ...loops].filter(touches).flat());
  for (const node of names) if (graph.degree(node) === 0 && !focus.has(node) && !paired.has(node)) graph.dropNode(node);
  const remains = (end: string): boolean => graph.hasNode(end);
  const isKept = (ends: string[]): boolean => ends.every(remains) && touches(ends);
  if (Array.isArray(confounded))
    graph.setAttribute(
      "confounded",
      confounded.filter(({ pair }) => isKept(pair)),
    );
  if (Array.isArray(feedback)) {
    graph.setAttribute(
      "feedback",
      feedback.filter(({ source, target }) => isKept([source, target])),
    );
  }
  if (Array.isArray(linked))
    graph.setAttribute(
      "linked",
      linked.filter((pair) => pair.every(remains)),
    );
  if (Array.isArray(separations)) {
    graph.setAttribute(
      "separations",
      separations.filter(({ pair }) => pair.every(remains) || touches(pair.filter(remains))),
    );
  }
  for (const factor of Array.isArray(factors) ? factors : []) {
    factor.loadings = Object.fromEntries(Object.entries(factor.loadings ?? {}).filter(([name]) => graph.hasNode(name)));
  }
}
