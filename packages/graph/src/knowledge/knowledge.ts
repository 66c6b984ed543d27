/** An ordered pair of variable indices: from the first to the second. */
export type Arrow = readonly [source: number, target: number];

/** What the caller knows beforehand, by variable index. Required arrows are acyclic and never forbidden. */
export interface Knowledge {
  readonly required: readonly Arrow[];
  forbids(source: number, target: number): boolean;
  /** Where few variables may be causes, which ones: `forbids` rules the others out too, but a search need not ask. */
  readonly causes?: readonly number[];
  /** From each instrument to what it moves. These are required, and an instrument has no other link. */
  readonly instruments?: readonly Arrow[];
}

export const NO_KNOWLEDGE: Knowledge = { required: [], forbids: () => false };

/** The links that the knowledge leaves only one direction, pointing that way. */
export function forcedArrows(links: readonly Arrow[], { forbids }: Knowledge): Arrow[] {
  return links.flatMap(([a, b]): Arrow[] => (forbids(a, b) === forbids(b, a) ? [] : [forbids(a, b) ? [b, a] : [a, b]]));
}

/** An undirected edge needs only one of its directions to be allowed. */
export function isForbidden([source, target]: Arrow, undirected: boolean, { forbids }: Knowledge): boolean {
  return forbids(source, target) && (!undirected || forbids(target, source));
}

export function possibleCauses({ causes }: Knowledge, count: number): readonly number[] {
  return causes ?? Array.from({ length: count }, (_, variable) => variable);
}
