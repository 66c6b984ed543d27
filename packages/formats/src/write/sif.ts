// Cytoscape's simple interaction format.

import { isLaggedCopy } from "@causeflow/graph";
import { type AnyGraph, type Edge, edgesOf, signOf } from "../edges.js";
import { withHiddenCauses } from "../hidden.js";
import { visible } from "../text.js";
import { FORMULA } from "./csv.js";

/** Each interaction's mark and sign. */
export const INTERACTIONS: ReadonlyMap<string, { mark: string; sign?: number }> = new Map([
  ["activates", { mark: "->", sign: 1 }],
  ["represses", { mark: "->", sign: -1 }],
  ["causes", { mark: "->" }],
  ["may-activate", { mark: "-?>", sign: 1 }],
  ["may-repress", { mark: "-?>", sign: -1 }],
  ["may-cause", { mark: "-?>" }],
  ["linked", { mark: "--" }],
  ["provisional", { mark: "--" }],
  ["confounded", { mark: "<->" }],
]);

function interactionOf(edge: Edge): string {
  if (edge.hiddenCause) return "confounded";
  if (edge.provisional) return "provisional";
  if (!edge.directed) return "linked";
  const verb = ["repress", "cause", "activate"][signOf(edge) + 1];
  return edge.decided ? verb.replace(/e?$/, "es") : `may-${verb}`;
}

/** People open SIF in spreadsheets too, as the table of three columns that it is. */
function cellOf(text: string): string {
  return visible(text).replace(FORMULA, "'$&");
}

export function toSif(result: AnyGraph): string {
  const graph = withHiddenCauses(result, { pairs: "edges", loadings: 0 });
  const links = edgesOf(graph).map((edge) => [edge.source, interactionOf(edge), edge.target].map(cellOf).join("\t"));
  const unlinked = graph.filterNodes((node, own) => graph.degree(node) === 0 && !isLaggedCopy(own)).map(cellOf);
  // In a file with no tab at all, Cytoscape splits names at their spaces.
  return `${[...links, ...unlinked].join("\n")}${links.length === 0 ? "\t" : ""}\n`;
}
