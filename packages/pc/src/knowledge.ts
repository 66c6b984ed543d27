/** An ordered pair of variable indices: from the first to the second. */
export type Arrow = readonly [source: number, target: number];

/** What the caller knows beforehand, by variable index. Required arrows are acyclic and never forbidden. */
export interface Knowledge {
  readonly required: readonly Arrow[];
  forbids(source: number, target: number): boolean;
}

export const NO_KNOWLEDGE: Knowledge = { required: [], forbids: () => false };
