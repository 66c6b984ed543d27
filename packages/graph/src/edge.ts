import type { EdgeAttributes } from "@causeflow/core";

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
  /** True on a near miss: a pair that the tests did not link, which waits for the verdict. */
  missed?: boolean;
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

/** One text for an unordered pair of names. */
export function pairName(a: string, b: string): string {
  return JSON.stringify(a < b ? [a, b] : [b, a]);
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

export const UNTESTED = { pValue: null, strength: null, rows: 0 };
/** A direction that nothing speaks for yet. */
export const TIE_BREAK = { basis: "tie-break", confidence: 0.5, decided: false } as const;
export const GIVEN = { basis: "knowledge", probability: 1, linkProbability: 1, confidence: 1, decided: true } as const;

type Ends = Pick<Edge, "source" | "target">;

/** Code-unit order, which is the same in every locale. */
export const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
export const byEnds = (a: Ends, b: Ends): number => byText(a.source, b.source) || byText(a.target, b.target);
