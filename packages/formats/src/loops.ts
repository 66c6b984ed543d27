// A result's edges are a DAG, and the arrows that close loops stand beside them.
import { emptyGraph } from "@causeflow/graph";
import type { AnyGraph, Edge } from "./edges.js";
import { feedbackOf } from "./findings.js";
import { freeName } from "./hidden.js";

/** The graph with its feedback arrows after its own edges, each with the attribute `feedback`. */
export function withFeedback(graph: AnyGraph): AnyGraph {
  const arrows = feedbackOf(graph);
  if (arrows.length === 0) return graph;
  const {
    options: _options,
    attributes: { feedback: _moved, ...attributes },
    ...parts
  } = graph.export();
  const whole = emptyGraph({ type: graph.type === "directed" ? "directed" : "mixed", multi: true });
  whole.import({ ...parts, attributes });
  for (const { source, target, ...evidence } of arrows) {
    const key = freeName(`feedback${whole.size}`, (name) => whole.hasEdge(name));
    whole.addDirectedEdgeWithKey(key, source, target, { ...evidence, feedback: true });
  }
  return whole;
}

function shortestPath(children: ReadonlyMap<string, string[]>, from: string, to: string): string[] | undefined {
  const paths = new Map([[from, [from]]]);
  for (const [end, path] of paths) {
    if (end === to) return path;
    for (const child of children.get(end) ?? []) if (!paths.has(child)) paths.set(child, [...path, child]);
  }
  return undefined;
}

/** The shortest loop that each feedback arrow closes, from its target round to its target again. */
export function loopsAmong(
  edges: readonly Pick<Edge, "source" | "target" | "directed" | "lag" | "feedback">[],
): string[][] {
  const arrows = edges.filter(({ directed, lag }) => directed && !lag);
  const children = new Map<string, string[]>(arrows.map(({ source }) => [source, []]));
  for (const { source, target } of arrows) children.get(source)?.push(target);
  return arrows.flatMap(({ source, target, feedback }) => {
    const path = feedback && shortestPath(children, target, source);
    return path ? [[...path, target]] : [];
  });
}
