import type { Attributes, SerializedGraph } from "graphology-types";
import type { AnyGraph, Edge } from "../edges.js";
import { edgesOf } from "../edges.js";
import { layOut } from "../layout.js";
import { standingOf } from "../standing.js";
import { isSmall } from "./dot.js";
import { DOUBTFUL_COLOR, INK, LIKELY_COLOR, LOOP_COLOR } from "./style.js";

function colorOf(edge: Edge): string {
  if (edge.feedback) return LOOP_COLOR;
  const standing = standingOf(edge);
  if (standing === "likely") return LIKELY_COLOR;
  return standing === "decided" || edge.hiddenCause ? INK : DOUBTFUL_COLOR;
}

/** What an earlier layout left on an edge is renewed, as `orient` may have directed the edge since. */
function styled(attributes: Attributes, edge: Edge): Attributes {
  const { type, color } = attributes;
  return {
    ...attributes,
    ...([undefined, "line", "arrow"].includes(type) && { type: edge.directed ? "arrow" : "line" }),
    ...([undefined, INK, LIKELY_COLOR, DOUBTFUL_COLOR].includes(color) && { color: colorOf(edge) }),
  };
}

/** The graph with what sigma.js needs to draw it. A caller's own values win, and so does a whole layout of theirs. */
export async function withLayout(graph: AnyGraph): Promise<SerializedGraph> {
  const placed = graph.everyNode((_node, { x, y }) => Number.isFinite(x) && Number.isFinite(y));
  const places = placed ? [] : await layOut(graph);
  const [nodeSize, edgeSize] = isSmall(graph) ? [10, 3] : [3, 1];
  const [serialized, edges] = [graph.export(), edgesOf(graph)];
  return {
    ...serialized,
    nodes: serialized.nodes.map((node, index) => ({
      ...node,
      attributes: { label: node.key, size: nodeSize, ...node.attributes, ...places[index] },
    })),
    edges: serialized.edges.map((edge, index) => ({
      ...edge,
      attributes: { size: edgeSize, ...styled(edge.attributes ?? {}, edges[index]) },
    })),
  };
}
