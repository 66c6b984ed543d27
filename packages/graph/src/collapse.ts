import type { AbstractGraph, Attributes } from "graphology-types";
import { type DiagramLink, diagramOf } from "./diagram.js";
import { type GraphInput, readGivenGraph } from "./given-graph.js";
import { emptyGraph } from "./graphology.js";

const chanceOf = ({ attributes }: DiagramLink): number => attributes.probability ?? attributes.confidence ?? 0;

/**
 * A new graph with one node for each series, and one edge for each ordered pair that is linked at any lag. An edge has
 * its `lags`, and the attributes of the likeliest of them. It may have loops, and a series' own past is a self-loop.
 */
export function collapseLags(graph: GraphInput): AbstractGraph {
  const { nodes, attributes: whole } = readGivenGraph(graph);
  const { places, links } = diagramOf(graph);
  const collapsed = emptyGraph({ type: links.some(({ open }) => open) ? "mixed" : "directed" });
  for (const { key, attributes } of nodes) {
    const { column = key, lag = 0 } = places.get(key) ?? {};
    collapsed.mergeNode(column, lag > 0 ? {} : { ...attributes });
  }
  for (const { source, target, lag, open, attributes } of links.toSorted((a, b) => chanceOf(b) - chanceOf(a))) {
    const { lag: _lag, lags: _lags, ...own } = attributes;
    collapsed[open ? "updateUndirectedEdge" : "updateDirectedEdge"](source, target, ({ lags = [], ...likelier }) => ({
      ...(lags.length > 0 ? likelier : own),
      lags: [...new Set<number>([...lags, lag])].sort((a, b) => a - b),
    }));
  }
  const folded = ({ pair, ...evidence }: Attributes): Attributes => {
    const [first, second] = (pair as string[])
      .map((column) => places.get(column) ?? { column, lag: 0 })
      .sort((a, b) => b.lag - a.lag);
    const lag = first.lag - second.lag;
    return { ...evidence, pair: [first.column, second.column], ...(lag > 0 && { lag }) };
  };
  // The rest of a result's attributes speak of nodes that are gone.
  const { confounded, factors } = whole;
  return collapsed.replaceAttributes({
    ...(whole.formatVersion === undefined && whole),
    ...(factors && { factors }),
    ...(Array.isArray(confounded) && { confounded: confounded.map(folded) }),
  });
}
