import { DECIDED_CONFIDENCE, MIN_ROWS } from "@causeflow/core";
import { createRandom, deriveSeed, mean } from "@causeflow/numerics";
import { createTrainer } from "../flow/backend.js";
import { flowRecipes } from "../flow/recipes.js";
import type { DirectionSettings } from "../options.js";
import { type Measures, measureHypothesis } from "./hypothesis.js";
import { canonicalSample, type EdgeColumns, type End } from "./sample.js";
import { spreadTies } from "./ties.js";

export interface DirectionComparison {
  /** "forward" is x -> y. */
  direction: "forward" | "backward";
  /** 0.5 to 1: how often such an answer proves right, given that one of the two causes the other. */
  confidence: number;
  decided: boolean;
  /** Each direction's score; the lower wins. */
  scores: { forward: number; backward: number };
  /** The rows that were fitted. */
  rowsUsed: number;
}

export async function compareDirections(
  columns: EdgeColumns,
  settings: DirectionSettings,
  signal?: AbortSignal,
): Promise<DirectionComparison> {
  const sample = canonicalSample(columns, settings.seed);
  const hasParents = sample.first.parents.length + sample.second.parents.length > 0;
  const rowsUsed = Math.min(columns.x.length, hasParents ? 1000 : 20_000);
  const random = createRandom(deriveSeed(settings.seed, "ties"));
  const [first, second] = [sample.first, sample.second].map((end): End => {
    const values = end.values.subarray(0, rowsUsed);
    const parents = end.parents.map((parent) => parent.subarray(0, rowsUsed));
    return { ...end, parents, values: settings.preset === "robust" ? spreadTies(values, random) : values };
  });
  const experiment = {
    train: await createTrainer(settings.backend, signal),
    trainRows: Math.ceil(settings.trainShare * rowsUsed),
    betweenResiduals: settings.betweenResiduals,
  };
  const scoreOf = (measures: Measures): number => {
    if (settings.method === "carefl-m") return measures.negativeLogLikelihood;
    return settings.preset === "paper"
      ? measures.hsic
      : Math.log(measures.normalizedHsic + 1e-9) + 10 * measures.entropy;
  };
  const score = async (cause: End, effect: End): Promise<number> => {
    const scores = [];
    for (const recipe of flowRecipes(settings))
      scores.push(scoreOf(await measureHypothesis(cause, effect, recipe, experiment)));
    return mean(scores);
  };
  const scores = [await score(first, second), await score(second, first)];
  const [forward, backward] = sample.sign < 0 ? scores.reverse() : scores;
  const confidence = rowsUsed < MIN_ROWS ? 0.5 : 1 / (1 + Math.exp(-Math.abs(forward - backward)));
  return {
    direction: forward <= backward ? "forward" : "backward",
    confidence,
    decided: confidence >= DECIDED_CONFIDENCE,
    scores: { forward, backward },
    rowsUsed,
  };
}
