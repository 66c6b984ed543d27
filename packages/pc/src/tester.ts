/** Are x and y independent given these variables? Sets are in ascending order. */
export interface Question {
  x: number;
  y: number;
  given: readonly number[];
}

export interface Answer {
  pValue: number;
  /** An effect size from 0 to 1, if the test has one. */
  strength: number | null;
  rows: number;
}

export type TestedPair = Answer & { x: number; y: number };

/** Which subsets of either pool, with a size in this range, might separate x and y? */
export interface SetRequest {
  x: number;
  y: number;
  pools: readonly (readonly number[])[];
  sizes: readonly [smallest: number, largest: number];
  /** True where a set that has next to no chance may go untested. */
  hopeful?: boolean;
}

/** Any independence test, as functions from a batch of questions to their answers. */
export interface Tester {
  /** An answer is null where the data cannot give one. */
  test(questions: readonly Question[]): Promise<(Answer | null)[]>;
  /** Yields the pairs x < y that are marginally dependent, faster than testing each. One end is among `causes`. */
  screen?(
    level: number,
    worthTesting: (x: number, y: number) => boolean,
    causes?: readonly number[],
  ): AsyncIterable<TestedPair[]>;
  /** The few likeliest sets for each request, best first. Without it, every set is tried. */
  shortlist?(requests: readonly SetRequest[]): Promise<number[][][]>;
}

export interface Limits {
  /** A p-value above this counts as independence. */
  alpha: number;
  /** The largest conditioning set. */
  maxDepth: number;
  /** Sets are drawn from this many of a variable's strongest neighbours. */
  maxCandidates: number;
  /** Colliders are looked for in about this many triples at the most, those with the strongest paths. */
  maxTriples?: number;
  /** True where a later stage tests each link given its effect's other parents. */
  isRetested?: boolean;
}
