import { sum } from "@causeflow/core";
import { collapseLags, type GraphInput, pairName } from "@causeflow/graph";
import { compareFactors, type FactorAgreement } from "./compare-factors.js";
import type { Arrow } from "./structure.js";
import { readStructure, type Unmatched, unmatchedNames } from "./structure.js";

export interface Agreement {
  /** How many are in the guess, in the truth, and in both. */
  guessed: number;
  actual: number;
  correct: number;
  /** Null where the guess has none. */
  precision: number | null;
  /** Null where the truth has none. */
  recall: number | null;
  /** 1 where neither has any. */
  f1: number;
}

export interface GraphComparison {
  /** Structural Hamming distance: the pairs of variables that are joined differently. A reversal counts once. */
  shd: number;
  /**
   * The four parts of `shd`. `undirected` counts links that only one of the graphs directs. Where only one has a link
   * both ways, its second arrow is missing or extra.
   */
  differences: { missing: number; extra: number; reversed: number; undirected: number };
  /** Directed edges and feedback arrows. An undirected edge claims no arrow: in the guess it lowers recall, but not precision. */
  arrows: Agreement;
  /** Edges, whatever their direction. */
  links: Agreement;
  /** The guess's decided arrows, against all true arrows. Present where the guess says which are decided. */
  decided?: Agreement;
  /** Pairs with a hidden common cause. Present, like `factors`, where either graph has any. */
  confounded?: Agreement;
  factors?: FactorAgreement;
  /** True where the guess has lags and the truth has none, so that an arrow at any lag counts, once. */
  lagsCollapsed?: true;
  /** Variables that only one graph has. Their edges count as errors. */
  unmatched: Unmatched;
}

function agreement(guessed: number, actual: number, correct: number): Agreement {
  return {
    guessed,
    actual,
    correct,
    precision: guessed > 0 ? correct / guessed : null,
    recall: actual > 0 ? correct / actual : null,
    f1: guessed + actual > 0 ? (2 * correct) / (guessed + actual) : 1,
  };
}

function differenceOf(arrows: Arrow[], truth?: Arrow[]): keyof GraphComparison["differences"] | undefined {
  if (!truth) return "extra";
  if ((arrows.length === 0) !== (truth.length === 0)) return "undirected";
  if (arrows.length !== truth.length) return arrows.length > truth.length ? "extra" : "missing";
  return arrows.length === 1 && arrows[0].source !== truth[0].source ? "reversed" : undefined;
}

/** Scores a graph against the true one, matching variables by name. */
export function compareGraphs(guess: GraphInput, truth: GraphInput): GraphComparison {
  const actual = readStructure(truth, "truth");
  // Arrows both ways mean in the guess what they do in the truth, if it has any.
  const hasTwoWayLinks = [...actual.links.values()].some((arrows) => arrows.length > 1);
  const asGiven = readStructure(guess, "guess", hasTwoWayLinks);
  const lagsCollapsed = asGiven.hasLags && !actual.hasLags;
  const guessed = lagsCollapsed ? readStructure(collapseLags(guess), "guess", true) : asGiven;
  const unmatched = unmatchedNames(guessed.columns, actual.columns);
  const sharedLinks = [...guessed.links.keys()].filter((pair) => actual.links.has(pair)).length;
  const differences = { missing: actual.links.size - sharedLinks, extra: 0, reversed: 0, undirected: 0 };
  for (const [pair, own] of guessed.links) {
    const difference = differenceOf(own, actual.links.get(pair));
    if (difference) differences[difference]++;
  }
  const [arrows, trueArrows] = [guessed, actual].map(({ links }) => [...links.values()].flat());
  const isTrue = ({ source, target }: Arrow): boolean =>
    actual.links.get(pairName(source, target))?.some((arrow) => arrow.source === source) ?? false;
  const scored = (claims: Arrow[]): Agreement =>
    agreement(claims.length, trueArrows.length, claims.filter(isTrue).length);
  const sharedPairs = [...guessed.confounded].filter((pair) => actual.confounded.has(pair)).length;
  return {
    shd: sum(Object.values(differences)),
    differences,
    arrows: scored(arrows),
    ...(arrows.some(({ decided }) => typeof decided === "boolean") && {
      decided: scored(arrows.filter(({ decided }) => decided !== false)),
    }),
    links: agreement(guessed.links.size, actual.links.size, sharedLinks),
    ...(guessed.confounded.size + actual.confounded.size > 0 && {
      confounded: agreement(guessed.confounded.size, actual.confounded.size, sharedPairs),
    }),
    ...(guessed.factors.length + actual.factors.length > 0 && { factors: compareFactors(guessed, actual) }),
    ...(lagsCollapsed && { lagsCollapsed }),
    unmatched,
  };
}
