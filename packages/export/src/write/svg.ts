import type { AnyGraph } from "../edges.js";
import { graphviz, layOut } from "../layout.js";
import { type DotAttributes, isLayered, writeDot } from "./dot.js";

/** The DOT picture, drawn. Its elements have the ids `node-0`, `edge-0`..., in the graph's order. */
export async function toSvg(graph: AnyGraph, graphStyle: DotAttributes = {}): Promise<string> {
  const places = isLayered(graph) ? undefined : await layOut(graph);
  const dot = writeDot(graph, {
    graph: { ...(places && { layout: "nop", overlap: undefined }), ...graphStyle },
    node: (index) => ({ id: `node-${index}`, pos: places && `${places[index].x},${places[index].y}` }),
    edge: (index) => ({ id: `edge-${index}` }),
  });
  // Graphviz's comments and titles hold our serial ids, which would mean nothing in a tooltip.
  return (await graphviz(dot, "svg_inline")).replace(/<!--.*?-->\n?|<title>.*?<\/title>\n?/gs, "");
}
