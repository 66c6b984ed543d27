import type { Limits } from "@causeflow/pc";
import type { Settings } from "@causeflow/stage";

const LOOSEST_ALPHA = 0.01;
/** The default level is this over the number of variables, so that false links grow no faster than true ones. */
const ALPHA_TIMES_VARIABLES = 0.1;
/** Kernel tests lose power quickly beyond this; refinement then conditions on all of a variable's parents. */
const DEFAULT_DEPTH = 3;
/** The most that the `maxDepth` option allows: a caller's own test gets PC as published. */
const FULL_DEPTH = 20;
/** Bounds the work that a hub or a hidden factor can cause. */
const MAX_CANDIDATES = 16;

/** Where refinement follows, colliders only give it a start, and a dense graph would spend most of its time on them. */
const TRIPLES_PER_VARIABLE = 5;

export function limitsOf(variables: number, { alpha, maxDepth, test, refine, stopAfter }: Settings): Limits {
  const customTest = typeof test === "function";
  const byVariables = Number((ALPHA_TIMES_VARIABLES / variables).toPrecision(1));
  const isRefined = refine && !stopAfter && !customTest;
  return {
    alpha: alpha ?? Math.min(LOOSEST_ALPHA, byVariables),
    maxDepth: maxDepth ?? (customTest ? FULL_DEPTH : DEFAULT_DEPTH),
    maxCandidates: customTest ? variables : MAX_CANDIDATES,
    ...(isRefined && { maxTriples: TRIPLES_PER_VARIABLE * variables, isRetested: true }),
  };
}
