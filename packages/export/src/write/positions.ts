import type { SerializedGraph } from "graphology-types";
import type { AnyGraph } from "../edges.js";
import { isLayered } from "./dot.js";

const DECIDED_COLOR = "#26323f";
/** sigma.js has no dashes, so a doubtful edge is pale instead. */
const DOUBTFUL_COLOR = "#b4bbc5";

/** The graph with what sigma.js needs to draw it. A caller's own values win, and so does a whole layout of theirs. */
export async function withLayout(graph: AnyGraph): Promise<SerializedGraph> {
  const placed = graph.everyNode((_node, { x, y }) => Number.isFinite(x) && Number.isFinite(y));
  const places = placed ? [] : await (await import("../layout.js")).layOut(graph);
  const [nodeSize, edgeSize] = isLayered(graph) ? [10, 3] : [3, 1];
  const serialized = graph.export();
  return {
    ...serialized,
    nodes: serialized.nodes.map((node, index) => ({
      ...node,
      attributes: { label: node.key, size: nodeSize, ...node.attributes, ...places[index] },
    })),
    edges: serialized.edges.map((edge) => ({
      ...edge,
      attributes: {
        type: graph.isUndirected(edge.key) ? "line" : "arrow",
        size: edgeSize,
        color: edge.attributes?.decided === false || edge.attributes?.provisional ? DOUBTFUL_COLOR : DECIDED_COLOR,
        ...edge.attributes,
      },
    })),
  };
}
