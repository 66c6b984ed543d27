import { type CausalGraph, FORMAT_VERSION, type GraphAttributes, type NodeAttributes } from "@causeflow/core";
import { withAnyNames } from "@causeflow/core/graphs";
import Graphology, { DirectedGraph } from "graphology";
import type { RunStage } from "../events.js";
import { repeatableOptions } from "../options.js";
import type { Findings, FoundEdge, Search } from "../search/types.js";
import type { Study } from "../study.js";

/** What a run came to. */
export interface Outcome extends Findings {
  limits: Search["limits"];
  /** Set if the run was stopped early. */
  stoppedIn?: RunStage;
  /** The links that `minStability` dropped. */
  unstable?: GraphAttributes["unstable"];
}

/** Code-unit order, which is the same in every locale. */
const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Depends only on the edge's ends. A name is quoted if it could pass for more than a name. */
function edgeKey({ source, target, undirected }: Omit<FoundEdge, "attributes">): string {
  return [source, target]
    .map((name) => (/^[^\s"]+$/.test(name) ? name : JSON.stringify(name)))
    .join(undirected ? " -- " : " -> ");
}

export function emptyResult(kind: Findings["kind"]): CausalGraph {
  // graphology's types describe its CommonJS build, where the mixed class is the default export's `default`.
  const MixedGraph = Graphology as unknown as typeof Graphology.default;
  const options = { allowSelfLoops: false };
  return withAnyNames(kind === "dag" ? new DirectedGraph(options) : new MixedGraph(options)) as unknown as CausalGraph;
}

function graphAttributes({ dataset, notices, settings }: Study, outcome: Outcome): GraphAttributes {
  return {
    formatVersion: FORMAT_VERSION,
    kind: outcome.kind,
    complete: !outcome.stoppedIn,
    ...(outcome.stoppedIn && { stoppedIn: outcome.stoppedIn }),
    rows: dataset.rows,
    options: repeatableOptions({ ...settings, ...outcome.limits }),
    notices: [...notices, ...outcome.notices],
    separations: outcome.separations,
    ...(outcome.unstable && { unstable: outcome.unstable }),
  };
}

function nodeAttributes({ nodes, dataset }: Study): Map<string, NodeAttributes> {
  const analysed = new Set(dataset.variables.map((variable) => variable.name));
  return new Map(
    nodes.map(({ name, column, lag }) => [
      name,
      { ...(lag > 0 && { column, lag }), ...(!analysed.has(name) && { setAside: true }) },
    ]),
  );
}

/** The result, with its nodes and edges in name order. */
export function toGraph(study: Study, outcome: Outcome): CausalGraph {
  const graph = emptyResult(outcome.kind).replaceAttributes(graphAttributes(study, outcome));
  for (const [name, attributes] of nodeAttributes(study)) graph.addNode(name, attributes);
  for (const edge of outcome.edges.toSorted((a, b) => byText(a.source, b.source) || byText(a.target, b.target))) {
    const { source, target, undirected, attributes } = edge;
    if (undirected) graph.addUndirectedEdgeWithKey(edgeKey(edge), source, target, { ...attributes });
    else graph.addDirectedEdgeWithKey(edgeKey(edge), source, target, { ...attributes });
  }
  return graph;
}
