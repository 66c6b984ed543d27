import { counted } from "@causeflow/core";
import { emptyGraph } from "@causeflow/graph";
import type { AnyGraph } from "../edges.js";
import { foldLags } from "../lags.js";
import { graphviz, layOut } from "../layout.js";
import { withFeedback } from "../loops.js";
import { shownPart } from "../shown.js";
import { captionOf, isLayered, MAX_SMALL, pictureOf, writeDot } from "./dot.js";

/**
 * The DOT picture, drawn. Its parts have the ids `node-0`, `edge-0` and so on, in the graph's order. The factors, and
 * the confounded pairs and then the loadings, are numbered after them and have the class `hidden-cause`, the lines
 * with their ends, as in `from-node-7 to-node-2`.
 */
export async function drawGraph(
  graph: AnyGraph,
  caption: string | undefined,
  picture = pictureOf(graph),
): Promise<string> {
  const places = isLayered(picture) ? undefined : await layOut(picture);
  const [keys, numbers] = [picture.edges(), new Map(picture.nodes().map((name, index) => [name, index]))];
  const dot = writeDot(picture, {
    graph: { label: caption, ...(places && { layout: "nop", overlap: undefined }) },
    node: (index) => ({
      id: `node-${index}`,
      class: index < graph.order ? undefined : "hidden-cause",
      pos: places && `${places[index].x},${places[index].y}`,
    }),
    edge(index) {
      const [from, to] = picture.extremities(keys[index]).map((name) => numbers.get(name));
      return {
        id: `edge-${index}`,
        class: index < graph.size ? undefined : `hidden-cause from-node-${from} to-node-${to}`,
      };
    },
  });
  // Graphviz's comments and titles hold our serial ids, which would mean nothing in a tooltip.
  const svg = (await graphviz(dot, "svg")).replace(/<!--.*?-->\n?|<title>.*?<\/title>\n?/gs, "");
  return svg.slice(svg.indexOf("<svg"));
}

/** In a large graph, the variables that no line reaches would crowd out the findings, so they are only counted. */
export function toSvg(whole: AnyGraph): Promise<string> {
  const { graph, omission } = shownPart(foldLags(withFeedback(whole)));
  const picture = pictureOf(graph);
  const isCrowded = graph.order > MAX_SMALL.nodes && picture.size > 0;
  const unlinked = isCrowded ? graph.filterNodes((node) => picture.degree(node) === 0) : [];
  if (unlinked.length === 0) return drawGraph(graph, captionOf(graph, omission), picture);
  const [linked, drawn] = [graph, picture].map((own) => emptyGraph({ type: "mixed", multi: true }).import(own));
  for (const part of [linked, drawn]) for (const node of unlinked) part.dropNode(node);
  const omissions = [omission, `Not drawn: ${counted(unlinked.length, "variable")} linked to no other.`];
  return drawGraph(linked, captionOf(graph, omissions.filter(Boolean).join(" "), drawn), drawn);
}
