import { InputError } from "@causeflow/core";
import { type GraphInput, placeNamed, type RankedEdge } from "@causeflow/graph";
import type { Structure } from "./structure.js";
import { readStructure, type Unmatched, unmatchedNames } from "./structure.js";

export interface RankingComparison {
  /** Ordered pairs: in the ranking, in the truth, and among all the variables that either names. */
  ranked: number;
  actual: number;
  possible: number;
  /** The area under the precision-recall curve, as average precision. */
  auprc: number;
  /** The share of true arrows among the first `actual` pairs. */
  earlyPrecision: number;
  /** What a random order scores on both. */
  chance: number;
  unmatched: Unmatched;
}

/** Pairs with one score, between which the ranking does not choose. */
interface Tie {
  size: number;
  hits: number;
}

const arrowName = (source: string, target: string): string => JSON.stringify([source, target]);

/** Against a truth without lags, a lagged copy stands for its series. */
function rankedPairs(ranking: readonly RankedEdge[], truth: Structure): readonly RankedEdge[] {
  const isRanked = (edge: RankedEdge): boolean =>
    typeof edge?.source === "string" && typeof edge.target === "string" && Number.isFinite(edge.score);
  if (!Array.isArray(ranking) || !ranking.every(isRanked)) {
    throw new InputError("A ranking is a list of { source, target, score }, with two names and a finite number each.");
  }
  if (truth.hasLags) return ranking;
  return ranking.map((edge) => ({ ...edge, source: placeNamed(edge.source, (name) => truth.names.has(name)).column }));
}

/** Each ordered pair's best score. */
function scoresOf(ranking: readonly RankedEdge[]): Map<string, number> {
  const scores = new Map<string, number>();
  for (const { source, target, score } of ranking) {
    const arrow = arrowName(source, target);
    if (source !== target) scores.set(arrow, Math.max(score, scores.get(arrow) ?? score));
  }
  return scores;
}

function tiesOf(scores: Map<string, number>, arrows: Set<string>): Tie[] {
  const ties = new Map<number, Tie>();
  for (const [arrow, score] of scores) {
    const { size = 0, hits = 0 } = ties.get(score) ?? {};
    ties.set(score, { size: size + 1, hits: hits + Number(arrows.has(arrow)) });
  }
  return [...ties].sort(([first], [second]) => second - first).map(([, tie]) => tie);
}

/** Scores ordered pairs against the true graph. A higher score comes first, and pairs that are left out tie for last. */
export function compareRanking(ranking: readonly RankedEdge[], truth: GraphInput): RankingComparison {
  const structure = readStructure(truth, "truth");
  const { names, links } = structure;
  const pairs = rankedPairs(ranking, structure);
  const scores = scoresOf(pairs);
  // Either way round is right for a link that the truth leaves undirected.
  const arrows = new Set(
    [...links].flatMap(([pair, own]) => {
      const [a, b]: string[] = JSON.parse(pair);
      return own.length === 1 ? arrowName(own[0].source, own[0].target) : [arrowName(a, b), arrowName(b, a)];
    }),
  );
  if (arrows.size === 0) throw new InputError("The truth has no edge, so a ranking cannot be scored against it.");
  const rankedNames = new Set<string>();
  for (const { source, target } of pairs) rankedNames.add(source).add(target);
  const unmatched = unmatchedNames(rankedNames, names);
  const variables = names.size + unmatched.guess.length;
  const [actual, possible] = [arrows.size, variables * (variables - 1)];
  const ties = tiesOf(scores, arrows);
  ties.push({ size: possible - scores.size, hits: ties.reduce((left, { hits }) => left - hits, actual) });
  let [seen, found, area, early] = [0, 0, 0, 0];
  for (const { size, hits } of ties.filter((tie) => tie.size > 0)) {
    early += (hits / size) * Math.min(size, Math.max(0, actual - seen));
    seen += size;
    found += hits;
    area += (hits * found) / seen;
  }
  const [auprc, earlyPrecision, chance] = [area / actual, early / actual, actual / possible];
  return { ranked: scores.size, actual, possible, auprc, earlyPrecision, chance, unmatched };
}
