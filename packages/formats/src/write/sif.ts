// Cytoscape's simple interaction format.

import { isLaggedCopy } from "@causeflow/graph";
import { type AnyGraph, type Edge, edgesOf, signOf } from "../edges.js";
import { withHiddenCauses } from "../hidden.js";
import { withFeedback } from "../loops.js";
import type { Standing } from "../standing.js";
import { standingOf } from "../standing.js";
import { visible } from "../text.js";
import { FORMULA } from "./csv.js";

/** By sign, from -1. */
const VERBS = ["repress", "cause", "activate"];

/** SIF has no place for a figure, so an arrow's name tells its standing, and whether it closes a loop. */
function arrowName(standing: Standing, sign: number, feedback = false): string {
  const verb = VERBS[sign + 1];
  const stated = verb.replace(/e?$/, "es");
  const name = standing === "decided" ? stated : standing === "likely" ? `likely-${stated}` : `may-${verb}`;
  return feedback ? `feedback-${name}` : name;
}

type Meaning = { mark: string; sign?: number; feedback?: true };

const ARROWS = (["decided", "likely", "guess"] as const).flatMap((standing) =>
  [-1, 0, 1].flatMap((sign) =>
    [false, true].map((feedback): [string, Meaning] => [
      arrowName(standing, sign, feedback),
      { mark: standing === "decided" ? "->" : "-?>", ...(sign !== 0 && { sign }), ...(feedback && { feedback }) },
    ]),
  ),
);

export const INTERACTIONS: ReadonlyMap<string, Meaning> = new Map([
  ...ARROWS,
  ["linked", { mark: "--" }],
  ["provisional", { mark: "--" }],
  ["confounded", { mark: "<->" }],
]);

function interactionOf(edge: Edge): string {
  if (edge.hiddenCause) return "confounded";
  if (edge.provisional) return "provisional";
  if (!edge.directed) return "linked";
  return arrowName(standingOf(edge), signOf(edge), edge.feedback);
}

/** People open SIF in spreadsheets too, as the table of three columns that it is. */
function cellOf(text: string): string {
  return visible(text).replace(FORMULA, "'$&");
}

export function toSif(result: AnyGraph): string {
  const graph = withHiddenCauses(withFeedback(result), { pairs: "edges", loadings: 0 });
  const links = edgesOf(graph).map((edge) => [edge.source, interactionOf(edge), edge.target].map(cellOf).join("\t"));
  const unlinked = graph.filterNodes((node, own) => graph.degree(node) === 0 && !isLaggedCopy(own)).map(cellOf);
  // In a file with no tab at all, Cytoscape splits names at their spaces.
  return `${[...links, ...unlinked].join("\n")}${links.length === 0 ? "\t" : ""}\n`;
}
