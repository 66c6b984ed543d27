// A graph with some of its parts in colour, as one plot of a figure.

import { drawGraph } from "@causeflow/formats";
import { emptyGraph } from "@causeflow/graph";
import { DOMParser } from "linkedom";
import { INK } from "../plots/scatter.js";

/** Told apart under the usual kinds of colour blindness. */
export const MARKS = { red: "#c8321e", blue: "#1b63c4", amber: "#b07a00", grey: "#9aa3af" };

export interface MarkedLink {
  source: string;
  target: string;
  directed: boolean;
  color?: string;
  lag?: number;
  /** A line with two heads. */
  confounded?: boolean;
}

/** The widest and the tallest that a drawing is shown, in pixels. */
const LARGEST = 1600;
const PIXELS_PER_POINT = 4 / 3;

export interface Drawing {
  plot: Element;
  width: number;
  height: number;
}

/** `outlines` gives some nodes a colour. */
export async function drawMarked(
  nodes: readonly string[],
  links: readonly MarkedLink[],
  outlines: ReadonlyMap<string, string>,
  largest = LARGEST,
): Promise<Drawing> {
  const graph = emptyGraph({ type: "mixed", multi: true });
  for (const node of nodes) graph.mergeNode(node);
  for (const { source, target, directed, color, lag, confounded } of links) {
    const attributes = {
      lag: lag || undefined,
      strength: color ? 0.8 : 0.1,
      ...(confounded && { hiddenCause: "pair" }),
    };
    for (const end of [source, target]) graph.mergeNode(end);
    graph[directed ? "addDirectedEdge" : "addUndirectedEdge"](source, target, attributes);
  }
  const svg = await drawGraph(graph, undefined, graph);
  const plot = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement as unknown as Element;
  const paint = (id: string, color?: string): void => {
    for (const shape of color ? plot.querySelectorAll(`#${id} path, #${id} polygon`) : []) {
      shape.setAttribute("stroke", `${color}`);
      if (id.startsWith("node")) shape.setAttribute("stroke-width", "2.5");
      else if (shape.localName === "polygon") shape.setAttribute("fill", `${color}`);
    }
  };
  for (const [at, node] of graph.nodes().entries()) paint(`node-${at}`, outlines.get(node));
  // The usual colour of a hidden cause would pass for a mark.
  for (const [at, { color, confounded }] of links.entries())
    paint(`edge-${at}`, color ?? (confounded ? INK : undefined));
  const sizes = ["width", "height"].map((side) => PIXELS_PER_POINT * Number.parseFloat(`${plot.getAttribute(side)}`));
  const [width, height] = sizes.map((size) => Math.ceil(size * Math.min(1, largest / Math.max(...sizes))));
  plot.setAttribute("width", `${width}`);
  plot.setAttribute("height", `${height}`);
  return { plot, width, height };
}
