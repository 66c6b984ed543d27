import { type CausalGraph, FORMAT_VERSION, type GraphAttributes, type NodeAttributes } from "@causeflow/core";
import { byEnds, byText, type Edge, emptyGraph, isConfounded, isUndirected } from "@causeflow/graph";
import { limitsOf } from "@causeflow/search";
import type { Findings, State } from "@causeflow/stage";
import { repeatableOptions } from "@causeflow/stage";

/** Depends only on the edge's ends. A name is quoted if it could pass for more than a name. */
function edgeKey(edge: Edge): string {
  return [edge.source, edge.target]
    .map((name) => (/^[^\s"]+$/.test(name) ? name : JSON.stringify(name)))
    .join(isUndirected(edge) ? " -- " : " -> ");
}

export function emptyResult(kind: Findings["kind"]): CausalGraph {
  return emptyGraph({ type: kind === "dag" ? "directed" : "mixed", allowSelfLoops: false }) as unknown as CausalGraph;
}

function graphAttributes(state: State): GraphAttributes {
  const { observed, dataset, settings, notices, separations } = state;
  const { stoppedIn, ...attributes } = state.attributes;
  const { alpha, maxDepth } = limitsOf(dataset.variables.length, settings);
  const confounded = state.edges
    .filter(isConfounded)
    .sort(byEnds)
    .map(({ source, target, evidence: { probability, pValue, strength, rows, condition, stability } }) => ({
      pair: [source, target].sort(byText) as [string, string],
      ...(probability !== undefined && { probability }),
      ...{ pValue, strength, rows },
      ...(condition !== undefined && { condition }),
      ...(stability && { stability }),
    }));
  return {
    formatVersion: FORMAT_VERSION,
    kind: state.kind,
    complete: !stoppedIn,
    ...(stoppedIn && { stoppedIn }),
    rows: observed.rows,
    options: repeatableOptions({ ...settings, alpha, maxDepth }),
    notices,
    separations,
    linked: [...state.edges.toSorted(byEnds), ...(attributes.feedback ?? [])].map(({ source, target }) => [
      source,
      target,
    ]),
    ...(confounded.length > 0 && { confounded }),
    ...attributes,
  };
}

function nodeAttributes({ nodes, observed, nodeAttributes: more, shown }: State): Map<string, NodeAttributes> {
  const analysed = new Set(observed.variables.map((variable) => variable.name));
  return new Map(
    nodes
      .filter(({ name }) => shown?.has(name) ?? true)
      .map(({ name, column, lag }) => [
        name,
        { ...(lag > 0 && { column, lag }), ...(!analysed.has(column) && { setAside: true }), ...more?.get(column) },
      ]),
  );
}

/** The result, with its nodes and edges in name order. */
export function toGraph(state: State): CausalGraph {
  const graph = emptyResult(state.kind).replaceAttributes(graphAttributes(state));
  for (const [name, attributes] of nodeAttributes(state)) graph.addNode(name, attributes);
  for (const edge of state.edges.filter((each) => !isConfounded(each)).sort(byEnds)) {
    const { source, target, evidence } = edge;
    if (isUndirected(edge)) graph.addUndirectedEdgeWithKey(edgeKey(edge), source, target, { ...evidence });
    else graph.addDirectedEdgeWithKey(edgeKey(edge), source, target, { ...evidence });
  }
  return graph;
}
