import type { FoundEdge } from "../search/types.js";
import type { SubsampleEdges } from "./subsample.js";

/** Counts how often each link, and each direction, turns up in the subsamples. */
export class Tally {
  subsamples = 0;
  private readonly counts = new Map<string, number>();

  add(edges: SubsampleEdges): void {
    this.subsamples++;
    for (const [source, target, undirected] of edges) {
      const keys = [this.key(source, target, undirected), ...(undirected ? [this.key(target, source, true)] : [])];
      for (const key of keys) this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    }
  }

  /** The edge with its frequencies. An undirected edge's `direction` is the share that left it undirected too. */
  annotate(edge: FoundEdge): FoundEdge {
    const { source, target, undirected, attributes } = edge;
    const links =
      this.count(source, target, false) + this.count(target, source, false) + this.count(source, target, true);
    const direction = links === 0 ? 0 : this.count(source, target, undirected) / links;
    return { ...edge, attributes: { ...attributes, stability: { link: links / this.subsamples, direction } } };
  }

  private count(source: string, target: string, undirected: boolean): number {
    return this.counts.get(this.key(source, target, undirected)) ?? 0;
  }

  private key(source: string, target: string, undirected: boolean): string {
    return JSON.stringify([source, target, undirected]);
  }
}

/** Parts the edges into those that stay and those whose link is too rare. A rare direction is no longer decided. */
export function filterByStability(
  edges: readonly FoundEdge[],
  least: number,
): { kept: FoundEdge[]; dropped: FoundEdge[] } {
  const isRare = ({ attributes }: FoundEdge, what: "link" | "direction"): boolean =>
    (attributes.stability?.[what] ?? 1) < least;
  return {
    kept: edges
      .filter((edge) => !isRare(edge, "link"))
      .map((edge) =>
        isRare(edge, "direction") ? { ...edge, attributes: { ...edge.attributes, decided: false } } : edge,
      ),
    dropped: edges.filter((edge) => isRare(edge, "link")),
  };
}
