import type { Doubt, EdgeAttributes } from "@causeflow/core";

/** What is known of one end of an edge: it is a cause, it is not, or either may hold. */
export type Mark = "tail" | "arrow" | "open";
export type Marks = readonly [atSource: Mark, atTarget: Mark];

export const DIRECTED: Marks = ["tail", "arrow"];
export const UNDIRECTED: Marks = ["open", "open"];
/** Neither end causes the other: a hidden cause links them. */
export const CONFOUNDED: Marks = ["arrow", "arrow"];

/** A finding about two variables, by name. */
export interface Edge {
  source: string;
  target: string;
  marks: Marks;
  evidence: EdgeAttributes;
}

/** An ordered pair in a ranking. A higher score makes it more likely to be an arrow. */
export interface RankedEdge {
  source: string;
  target: string;
  score: number;
}

export const isDirected = ({ marks }: { marks: Marks }): boolean => marks[0] === "tail" && marks[1] === "arrow";
export const isUndirected = ({ marks }: { marks: Marks }): boolean => marks.includes("open");
export const isConfounded = ({ marks }: { marks: Marks }): boolean => marks[0] === "arrow" && marks[1] === "arrow";

/** The edge with further reasons not to take it as decided. */
export function doubted(edge: Edge, ...doubts: Doubt[]): Edge {
  if (doubts.length === 0) return edge;
  const all = [...new Set([...(edge.evidence.doubts ?? []), ...doubts])];
  return { ...edge, evidence: { ...edge.evidence, decided: false, doubts: all } };
}

/** One text for an unordered pair of names. */
export function pairName(a: string, b: string): string {
  return JSON.stringify([a, b].sort());
}

/** One edge for each pair. Arrows both ways are how pcalg and networkx write an undirected edge. */
export function mergeOpposites<Link extends { source: string; target: string; marks: Marks; attributes?: object }>(
  links: Iterable<Link>,
): Link[] {
  const byPair = new Map<string, Link>();
  for (const link of links) {
    const pair = pairName(link.source, link.target);
    const earlier = byPair.get(pair) ?? link;
    const marks = link.source === earlier.source ? link.marks : link.marks.toReversed();
    byPair.set(pair, {
      ...earlier,
      marks: `${marks}` === `${earlier.marks}` ? earlier.marks : UNDIRECTED,
      attributes: { ...link.attributes, ...earlier.attributes },
    });
  }
  return [...byPair.values()];
}

type Direction = Pick<EdgeAttributes, "basis" | "confidence" | "decided" | "doubts">;

export const UNTESTED = { pValue: null, strength: null, rows: 0 };
export const GIVEN = { basis: "knowledge", confidence: 1, decided: true } as const;
export const TIE_BREAK: Direction = { basis: "tie-break", confidence: 0.5, decided: false, doubts: ["direction"] };
