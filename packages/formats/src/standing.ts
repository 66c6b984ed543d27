// How far an edge can be relied on. The report's browser code uses this file too.
import { counted, DECIDED_CONFIDENCE, grouped } from "@causeflow/core";
import type { Edge } from "./edges.js";

/** From here up to being decided, an arrow is well worth knowing of. */
export const LIKELY = 0.7;

/** `undecided` is an arrow that states no probability, and so is neither likely nor a guess. */
export type Standing = "decided" | "likely" | "guess" | "undecided" | "undirected" | "provisional" | "confounded";

type Rated = Partial<Pick<Edge, "hiddenCause" | "provisional" | "decided" | "probability" | "linkProbability">> &
  Pick<Edge, "directed">;

export function standingOf({ hiddenCause, provisional, directed, decided, probability }: Rated): Standing {
  if (hiddenCause === "pair") return "confounded";
  if (provisional) return "provisional";
  if (!directed) return "undirected";
  if (decided) return "decided";
  if (probability === undefined) return "undecided";
  return probability >= LIKELY ? "likely" : "guess";
}

/** Whether the two are surely linked, though the arrow between them is not decided. */
export function isOnlyLinkSure(edge: Rated): boolean {
  return ["likely", "guess"].includes(standingOf(edge)) && (edge.linkProbability ?? 0) >= DECIDED_CONFIDENCE;
}

function expectedWrong(arrows: Edge[]): string {
  const wrong = arrows.reduce((sum, { probability = 1 }) => sum + 1 - probability, 0);
  if (wrong < 0.05) return "under 0.1";
  return `about ${wrong < 9.95 ? wrong.toFixed(1) : grouped(Math.round(wrong))}`;
}

/** How many of these edges' arrows should prove wrong, by their probabilities. Undefined if none states one. */
export function wrongArrowsLine(edges: Edge[]): string | undefined {
  const arrows = edges.filter((edge) => edge.probability !== undefined && !edge.hiddenCause && !edge.provisional);
  if (arrows.length === 0) return undefined;
  const decided = arrows.filter((edge) => edge.decided);
  const isMixed = decided.length > 0 && decided.length < arrows.length;
  const part = isMixed ? `, and ${expectedWrong(decided)} of the ${grouped(decided.length)} decided` : "";
  return `Expected to be wrong: ${expectedWrong(arrows)} of the ${counted(arrows.length, "arrow")} shown${part}.`;
}

export function sureLinksLine(edges: Edge[]): string | undefined {
  const count = edges.filter(isOnlyLinkSure).length;
  if (count === 0) return undefined;
  return `${counted(count, "link")} ${count > 1 ? "are sure, though their" : "is sure, though its"} direction is not.`;
}
