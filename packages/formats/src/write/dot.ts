import { type AnyGraph, checkGraph, edgesOf, isIncomplete } from "../edges.js";
import { factorsOf, rowGroupsOf } from "../findings.js";
import { withHiddenCauses } from "../hidden.js";
import { foldLags } from "../lags.js";
import { withFeedback } from "../loops.js";
import { isOnlyLinkSure, wrongArrowsLine } from "../standing.js";
import { INCOMPLETE_WARNING } from "../summary.js";
import { visible } from "../text.js";
import { thresholdLine } from "../threshold.js";
import { type DotAttributes, edgeStyle, factorStyle, INK, linesKey, marksKey } from "./style.js";

/** Past these counts, layers grow too wide to read and Graphviz too slow at routing edges round nodes. */
export const MAX_SMALL = { nodes: 60, edges: 150 };
/** With more edges than both of these, layers send most edges on long detours. */
const MAX_LAYERED = { edges: 40, edgesPerNode: 2.5 };
const MAX_ROOTS_IN_A_ROW = 8;
/** The arrows that all factors share, and the fewest that one gets. More would hide the links between variables. */
const DRAWN_LOADINGS = { all: 24, least: 4 };

/** Names that every DOT reader takes as they are, once quoted. Graphviz keeps ids that start with % for itself. */
const PLAIN_NAME = /^(?!%)[^\\"&:<>\p{C}]+$/u;

/** What a picture adds to the plain DOT text. Nodes and edges are numbered in the graph's order. */
export interface DotExtras {
  graph?: DotAttributes;
  node?(index: number): DotAttributes;
  edge?(index: number): DotAttributes;
}

const FONT = "Helvetica";
const NODE_STYLE = {
  shape: "box",
  style: "rounded,filled",
  fillcolor: "#f3f6fa",
  color: "#5b6b80",
  penwidth: 0.9,
  fontname: FONT,
  fontsize: 12,
  height: 0.34,
  width: 0.6,
  margin: "0.11,0.04",
};
const EDGE_STYLE = { color: INK, arrowsize: 0.7, fontname: FONT, fontsize: 9, fontcolor: "#55606e" };

export function isSmall(graph: AnyGraph): boolean {
  return graph.order <= MAX_SMALL.nodes && graph.size <= MAX_SMALL.edges;
}

export function isLayered(graph: AnyGraph): boolean {
  return isSmall(graph) && graph.size <= Math.max(MAX_LAYERED.edges, MAX_LAYERED.edgesPerNode * graph.order);
}

function attributeList(attributes: DotAttributes): string {
  const pairs = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined
      ? []
      : [typeof value === "string" || /e-/.test(`${value}`) ? `${name}="${value}"` : `${name}=${value}`],
  );
  return pairs.length > 0 ? ` [${pairs.join(", ")}]` : "";
}

/** A plain name is its own id. Any other gets a serial one, which no name in the graph has. */
function nodeIds(names: string[]): Map<string, string> {
  let prefix = "n";
  while (names.some((name) => name.startsWith(prefix) && /^\d+$/.test(name.slice(prefix.length)))) prefix += "_";
  return new Map(names.map((name, index) => [name, PLAIN_NAME.test(name) ? `"${name}"` : prefix + index]));
}

function nameAttributes(name: string): DotAttributes {
  if (PLAIN_NAME.test(name)) return {};
  return {
    label: visible(name).replaceAll("&", "&amp;").replace(/[\\"]/g, "\\$&"),
    // A label cannot hold every character, so the exact name goes beside it.
    encodedName: encodeURIComponent(name.replace(/\p{Cs}/gu, visible)),
  };
}

function nodeStyle(graph: AnyGraph, name: string): DotAttributes {
  const [attributes, named] = [graph.getNodeAttributes(name), nameAttributes(name)];
  if (attributes.hiddenCause !== "factor") return named;
  return { ...named, ...factorStyle(attributes, String(named.label ?? name), graph.outDegree(name)) };
}

/** The graph with the nodes and edges that a picture adds for its hidden causes. */
export function pictureOf(graph: AnyGraph): AnyGraph {
  const loadings = Math.max(DRAWN_LOADINGS.least, Math.floor(DRAWN_LOADINGS.all / factorsOf(graph).length));
  return withHiddenCauses(graph, { pairs: "edges", loadings });
}

/** The sentences of the key that tell the labels, loops, signs, lags and hidden causes. */
export function pictureKey(graph: AnyGraph, picture = pictureOf(graph)): string[] {
  const [edges, labelled] = [edgesOf(picture), isLayered(picture)];
  const stability = labelled
    ? "Percentages: share of resamples with the link / direction."
    : "Paler: found in fewer resamples.";
  return [
    labelled && edges.some((edge) => edge.probability !== undefined) && "Number: the arrow's probability.",
    labelled && edges.some(isOnlyLinkSure) && "In brackets: the link is sure, though its direction is not.",
    ...marksKey(edges),
    edges.some((edge) => edge.linkStability !== undefined) && stability,
  ].filter((sentence) => sentence !== false);
}

/** The key to whichever marks the picture has. */
export function captionOf(graph: AnyGraph, omission?: string, picture = pictureOf(graph)): string | undefined {
  const edges = edgesOf(graph);
  const kinds = linesKey(edges);
  const lines = [
    isIncomplete(graph) && INCOMPLETE_WARNING,
    omission,
    wrongArrowsLine(edges),
    thresholdLine(graph),
    rowGroupsOf(graph).length > 0 && `The links are those within ${rowGroupsOf(graph).length} hidden groups of rows.`,
    kinds.some(({ standing }) => standing !== "decided") &&
      kinds.map(({ line, meaning }) => `${line}: ${meaning}.`).join(" "),
    ...pictureKey(graph, picture),
  ].filter(Boolean);
  // The first line is a gap. It holds a space because an empty line can crash Graphviz's WebAssembly build.
  return lines.length > 0 ? [" ", ...lines].join("\\n") : undefined;
}

/** Separate parts sit side by side, unless there are so many that they read better packed together. */
function layeredStyle(graph: AnyGraph): DotAttributes {
  const roots = graph.filterNodes((node) => graph.inDegree(node) + graph.undirectedDegree(node) === 0).length;
  return { ranksep: 0.45, nodesep: 0.3, ...(roots > MAX_ROOTS_IN_A_ROW && { pack: 16, packmode: "node" }) };
}

function forcedStyle(graph: AnyGraph): DotAttributes {
  return {
    layout: "sfdp",
    overlap: "false",
    sep: "+14",
    ...(isSmall(graph) && { sep: "+30", esep: "+4", splines: true }),
  };
}

export function writeDot(graph: AnyGraph, extras: DotExtras): string {
  const ids = nodeIds(graph.nodes());
  const edges = edgesOf(graph);
  const layered = isLayered(graph);
  const graphStyle = {
    ...(layered ? layeredStyle(graph) : forcedStyle(graph)),
    outputorder: "edgesfirst",
    pad: 0.15,
    fontname: FONT,
    fontsize: isSmall(graph) ? 11 : 24,
    fontcolor: "#55606e",
  };
  const statements = [
    `graph${attributeList({ ...graphStyle, ...extras.graph })}`,
    `node${attributeList(NODE_STYLE)}`,
    `edge${attributeList(EDGE_STYLE)}`,
    ...[...ids].map(([name, id], index) => id + attributeList({ ...nodeStyle(graph, name), ...extras.node?.(index) })),
    ...edges.map((edge, index) => {
      const style = edgeStyle(edge, graph.getEdgeAttributes(edge.key), layered);
      const attributes = attributeList({ ...style, ...extras.edge?.(index) });
      return `${ids.get(edge.source)} -> ${ids.get(edge.target)}${attributes}`;
    }),
  ];
  return `digraph causeflow {\n${statements.map((statement) => `  ${statement};\n`).join("")}}\n`;
}

/** Graphviz text. Stronger links are thicker, likely arrows dashed and guesses dotted. */
export function toDot(graph: AnyGraph): string {
  checkGraph(graph);
  const folded = foldLags(withFeedback(graph));
  return writeDot(pictureOf(folded), { graph: { label: captionOf(folded) } });
}
