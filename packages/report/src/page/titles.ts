// How the page names and ranks a link.

import { counted } from "@causeflow/core";
import type { Standing } from "@causeflow/formats";
import { byImportance, standingOf, visible } from "@causeflow/formats";
import type { ReportEdge } from "./payload.js";

const SYMBOLS: Record<Standing, string> = {
  decided: "→",
  likely: "⇝",
  guess: "⇢",
  undecided: "⇢",
  provisional: "⇢",
  undirected: "—",
  confounded: "↔",
};

export function symbolOf(edge: ReportEdge): string {
  return edge.directed || edge.hiddenCause ? SYMBOLS[standingOf(edge)] : SYMBOLS.undirected;
}

/** "13 links and 1 confounded pair": a page counts the two apart, wherever it counts them. */
export function countOf(edges: ReportEdge[]): string {
  const pairs = edges.filter((edge) => edge.hiddenCause).length;
  return counted(edges.length - pairs, "link") + (pairs > 0 ? ` and ${counted(pairs, "confounded pair")}` : "");
}

export function titleOf(edge: ReportEdge): string {
  return visible(
    `${edge.source} ${symbolOf(edge)} ${edge.target}${edge.lag && edge.ends[0] !== edge.source ? ` (lag ${edge.lag})` : ""}`,
  );
}

/** Decided arrows first, and confounded pairs last. */
export function byFinding(first: ReportEdge, second: ReportEdge): number {
  const rank = (edge: ReportEdge): number => (edge.hiddenCause ? 2 : Number(standingOf(edge) !== "decided"));
  return rank(first) - rank(second) || byImportance(first, second);
}

/** "weak link" for the code `weak-link`. */
export function inWords(code: string): string {
  return code.replaceAll("-", " ");
}
