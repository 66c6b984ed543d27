import { counted } from "@causeflow/core";
import { withAnyNames } from "@causeflow/graph";
import { byImportance } from "./columns.js";
import { type AnyGraph, edgesOf } from "./edges.js";

/** A search stopped early can leave every pair linked; a picture of that many edges is unreadable, and slow to make. */
const MAX_DRAWN = { findings: 10_000, provisional: 1000 };

export interface Shown {
  graph: AnyGraph;
  /** Says how many edges were left out, if any were. */
  omission?: string;
}

/** The graph with as many of its likeliest edges as people can look at. */
export function shownPart(whole: AnyGraph, most = MAX_DRAWN): Shown {
  const ranked = edgesOf(whole).sort(byImportance);
  const kept = [
    ...ranked.filter((edge) => !edge.provisional).slice(0, most.findings),
    ...ranked.filter((edge) => edge.provisional).slice(0, most.provisional),
  ];
  if (kept.length === whole.size) return { graph: whole };
  const graph = withAnyNames(whole.nullCopy());
  whole.forEachNode((node, attributes) => graph.addNode(node, attributes));
  for (const { key, source, target, directed } of kept) {
    graph[directed ? "addDirectedEdgeWithKey" : "addUndirectedEdgeWithKey"](
      key,
      source,
      target,
      whole.getEdgeAttributes(key),
    );
  }
  const kind = ranked.filter((edge) => !edge.provisional).length > most.findings ? "weaker" : "provisional";
  return {
    graph,
    omission: `${counted(whole.size - kept.length, `${kind} edge`)} not shown; the JSON and CSV hold them all.`,
  };
}
