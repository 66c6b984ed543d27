import { type Edge, isDirected, pairName } from "@causeflow/graph";
import { unsteady } from "@causeflow/verdict";
import type { SubsampleEdges } from "./subsample.js";

/** The same for two edges that link the same pair in the same way. */
function wayOf(edge: SubsampleEdges[number]): string {
  return isDirected(edge) ? `from ${edge.source}` : `${edge.marks}`;
}

/** Counts how often each link, and each direction, turns up in the subsamples. */
export class Tally {
  subsamples = 0;
  /** By pair, and then by subsample: a pair may have an arrow and a hidden cause in the same one. */
  private readonly ways = new Map<string, Map<number, string[]>>();

  add(edges: SubsampleEdges): void {
    this.subsamples++;
    for (const edge of edges) {
      const pair = pairName(edge.source, edge.target);
      const own = this.ways.get(pair) ?? new Map<number, string[]>();
      this.ways.set(pair, own.set(this.subsamples, [...(own.get(this.subsamples) ?? []), wayOf(edge)]));
    }
  }

  /** The edge with its frequencies. An undirected edge's `direction` is the share that left it undirected too. */
  annotate(edge: Edge): Edge {
    const ways = [...(this.ways.get(pairName(edge.source, edge.target))?.values() ?? [])];
    const direction = ways.filter((own) => own.includes(wayOf(edge))).length / (ways.length || 1);
    return { ...edge, evidence: { ...edge.evidence, stability: { link: ways.length / this.subsamples, direction } } };
  }
}

/** Parts the edges into those that stay and those whose link is too rare. A rare direction is no longer decided. */
export function filterByStability(edges: readonly Edge[], least: number): { kept: Edge[]; dropped: Edge[] } {
  const isRare = ({ evidence }: Edge, what: "link" | "direction"): boolean => (evidence.stability?.[what] ?? 1) < least;
  return {
    kept: edges
      .filter((edge) => !isRare(edge, "link"))
      .map((edge) => (isRare(edge, "direction") ? unsteady(edge) : edge)),
    dropped: edges.filter((edge) => isRare(edge, "link")),
  };
}
