/** A caller's own test: one answer for each question, in order. Variables go by name. */
export type CustomTest = (
  questions: { x: string; y: string; given: string[] }[],
) => Promise<{ pValue: number; strength?: number }[]> | { pValue: number; strength?: number }[];

/** A caller's own direction scorer: for each question, the probability that x causes y. */
export type CustomScorer = (
  questions: { x: string; y: string; parentsOfX: string[]; parentsOfY: string[] }[],
) => Promise<number[]> | number[];
