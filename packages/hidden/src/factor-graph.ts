// The best sparse linear graph beside a given number of factors, and its score.

import type { Random } from "@causeflow/numerics";
import { climbLinear, likelyNeighbours } from "@causeflow/refinement";
import { COST_PER_COLUMN } from "@causeflow/regression";
import type { Correlations } from "./correlations.js";
import {
  fitLinearModel,
  type LinearModel,
  partialCovariance,
  partialCovariances,
  type Reach,
  scaledLoadings,
} from "./linear-model.js";
import { sparser } from "./rotation.js";

/** In arrows, what a factor costs beyond its loadings. It allows for searches that miss the best graph. */
export const FACTOR_COST = 3;
const SEARCH_ROUNDS = 4;
/** In nats a row, the falling costs of an arrow in `annealed`. */
const COSTS_PER_ROW = [0.15, 0.08, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002];
/** A column of which the factors explain this share may be a hub that is read with noise, and the factors must beat it at equal prices. */
export const PROXY_SHARE = 0.75;

export interface FactorModel extends LinearModel {
  positions: number[];
  /** The log-likelihood less the cost of arrows and loadings. */
  score: number;
  /** The same with each loading priced as an arrow. */
  strictScore: number;
  /** Whether a column may be one of the factors: one that they nearly explain, or one that the correlations leave out. */
  mayBeObserved: boolean;
  /** The fewest columns that any one factor acts on. */
  narrowest: number;
}

export function arrowCost({ members, rows }: Correlations): number {
  return Math.max(2 * COST_PER_COLUMN + Math.log(members.length), Math.log(rows));
}

function scored(correlations: Correlations, model: LinearModel, positions: number[]): FactorModel {
  const { reach } = model;
  const cost = arrowCost(correlations);
  const loadings = sparser(scaledLoadings(model));
  // A loading that gains less than it costs would be left out, at the price of that gain.
  const gains = loadings.map((own) => {
    const signal = own.reduce((sum, loading) => sum + loading * loading, 0);
    return own.map(
      (loading) => ((correlations.rows / 2) * loading * loading * (signal - loading * loading)) / (1 + signal),
    );
  });
  const loaded = gains.map((own) => own.filter((gain) => gain > cost).length);
  const scoreAt = (priceOf: (factor: number) => number): number =>
    gains.reduce(
      (rest, own, f) => own.reduce((less, gain) => less - Math.min(priceOf(f), gain), rest),
      model.logLikelihood - cost * (arrowsIn(model) + FACTOR_COST * reach.length),
    );
  // A loading pays for its size, and for being picked from among the columns, which costs little if most are.
  const prices = loaded.map((count) => Math.log(correlations.rows) / 2 + 1.5 * Math.log(positions.length / count));
  return {
    ...model,
    positions,
    score: scoreAt((f) => Math.min(cost, prices[f])),
    strictScore: scoreAt(() => cost),
    mayBeObserved:
      Boolean(correlations.sampled) ||
      positions.some((_, at) => partialCovariance(correlations, reach, at, at) < 1 - PROXY_SHARE),
    narrowest: Math.min(...loaded),
  };
}

export function searchGiven(
  correlations: Correlations,
  reach: Reach,
  starts: (readonly number[])[],
  random: Random,
  parentCost = arrowCost(correlations),
): FactorModel {
  const { length: size } = correlations.members;
  const partial = partialCovariances(correlations, reach);
  const linear = {
    covariance: (a: number, b: number) => partial[a * size + b],
    rows: correlations.rows,
    parentCost,
  };
  const graph = climbLinear(linear, likelyNeighbours(partial, linear), starts, random);
  return scored(correlations, fitLinearModel(correlations, reach, graph.parents), graph.positions);
}

/** Alternates between the graph and the factors, until that gains too little, or too little to change on which side of `target` it ends. */
export function alternate(
  correlations: Correlations,
  start: Reach,
  positions: number[],
  random: Random,
  target?: number,
): FactorModel {
  let best = searchGiven(correlations, start, [positions], random);
  for (let round = 1; round < SEARCH_ROUNDS && start.length > 0; round++) {
    const next = searchGiven(correlations, best.reach, [best.positions], random);
    const gain = next.score - best.score;
    if (gain > 0) best = next;
    const decided = target === undefined ? 0 : Math.abs(target - best.score);
    if (!(gain > Math.max(arrowCost(correlations), decided))) break;
  }
  return best;
}

/** The factors beside the strongest arrows alone, and then beside weaker ones: those would take up a rough factor's links. */
export function annealed(
  correlations: Correlations,
  reach: Reach,
  positions: number[],
  random: Random,
): Pick<FactorModel, "reach" | "positions"> {
  return COSTS_PER_ROW.map((cost) => cost * correlations.rows)
    .filter((cost) => cost > arrowCost(correlations))
    .reduce((from, cost) => searchGiven(correlations, from.reach, [from.positions], random, cost), {
      reach,
      positions,
    });
}

export function arrowsIn({ equations }: LinearModel): number {
  return equations.reduce((sum, { parents }) => sum + parents.length, 0);
}
