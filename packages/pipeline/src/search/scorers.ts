// Which direction test a search uses.
import { InputError } from "@causeflow/core";
import { type EdgeScorer, logOddsOf } from "@causeflow/orientation/graph/index";
import { directionOptions } from "@causeflow/orientation/options";
import type { CustomScorer, SearchContext, SearchRequest } from "./types.js";

function callersScorer({ dataset }: SearchRequest, customScorer: CustomScorer): EdgeScorer {
  const nameOf = (variable: number): string => dataset.variables[variable].name;
  return async (questions) => {
    if (questions.length === 0) return [];
    const named = questions.map(({ x, y, parentsOfX, parentsOfY }) => ({
      x: nameOf(x),
      y: nameOf(y),
      parentsOfX: parentsOfX.map(nameOf),
      parentsOfY: parentsOfY.map(nameOf),
    }));
    const answers = await customScorer(named);
    return named.map((question, index) => {
      const probability = answers?.[index];
      if (typeof probability === "number" && probability >= 0 && probability <= 1) return logOddsOf(probability);
      throw new InputError(
        `The custom scorer gave ${probability} for ${JSON.stringify(question)}; it must be from 0 to 1.`,
      );
    });
  };
}

interface Support {
  /** For the edges that have a categorical end. */
  fallback: EdgeScorer;
  /** Hears of each edge that was fitted on only some rows. */
  onSampled(rows: number): void;
}

function pairMethodScorer({ run }: SearchContext, { fallback, onSampled }: Support): EdgeScorer {
  return async (questions) => {
    const scores = await run(questions.map((question) => ({ kind: "direction" as const, ...question })));
    const rest = (await fallback(questions.filter((_, index) => scores[index] === null))).values();
    for (const score of scores) if (score?.sampledRows) onSampled(score.sampledRows);
    return scores.map((score) => score?.logOdds ?? rest.next().value ?? 0);
  };
}

/** The direction test that the caller asked for; none if they left it to the default. */
export function chosenScorer(request: SearchRequest, context: SearchContext, support: Support): EdgeScorer | undefined {
  if (request.customScorer) return callersScorer(request, request.customScorer);
  const { test, seed, ...chosen } = request.settings;
  const defaults: Record<string, unknown> = directionOptions.parse({});
  const isDefault = Object.entries(chosen).every(([name, value]) => value === defaults[name]);
  return isDefault ? undefined : pairMethodScorer(context, support);
}
