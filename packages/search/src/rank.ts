import type { Dataset } from "@causeflow/core";
import { possibleCauses, type RankedEdge } from "@causeflow/graph";
import { mean } from "@causeflow/numerics";
import { CauseFeatures, closestCauses, creditsFor } from "@causeflow/refinement";
import type { Ask, Stage, State } from "@causeflow/stage";
import { chunks, taskKind, variables, type Workbench } from "@causeflow/stage";
import * as z from "zod";
import { knowledgeAmong } from "./search.js";

/** A cause of many effects is likelier to be the cause of one more. Each pass favours it by this power of its credit. */
const PASSES = 3;
const FAVOUR_POWER = 0.25;
/** In units of the mean cause's credit: what every cause is granted beforehand. */
const GRANTED = 0.5;
const EFFECTS_PER_TASK = 64;

const causeFeatures = ({ features }: Workbench): CauseFeatures => new CauseFeatures(features);

const closest = taskKind("closest-causes", { effects: variables, causes: variables }, ({ effects, causes }, bench) =>
  closestCauses(bench.once(causeFeatures), effects, causes),
);

const credit = taskKind(
  "credits",
  { effects: variables, causes: z.array(variables), favour: z.array(z.number()) },
  ({ effects, causes, favour }, bench) =>
    effects.map((effect, at) => ({
      effect,
      credits: creditsFor(bench.once(causeFeatures), effect, causes[at], favour),
    })),
);

export const highestFirst = (ranking: RankedEdge[]): RankedEdge[] => ranking.sort((a, b) => b.score - a.score);

/** The pairs to rank, by position in the data set. */
export interface Contest {
  dataset: Dataset;
  effects: readonly number[];
  causes: readonly number[];
  forbids(cause: number, effect: number): boolean;
}

/**
 * Adds the pairs to the state's ranking, each scored by the cause's credit for the effect, times its credit for all
 * effects. A stop leaves the latest credits of the effects that have any.
 */
export async function rankAmong(
  state: State,
  ask: Ask,
  { dataset, effects: all, causes: possible, forbids }: Contest,
): Promise<State> {
  const { variables } = dataset;
  const causes = variables.map((): number[] => []);
  const credits = variables.map((): number[] => []);
  const reachOf = (): number[] => {
    const totals = variables.map(() => 0);
    for (const effect of all) for (const [at, own] of credits[effect].entries()) totals[causes[effect][at]] += own;
    const usual = mean(possible.map((cause) => totals[cause])) || 1;
    return totals.map((total) => total / usual);
  };
  const soFar = (): State => {
    const reach = reachOf();
    const added = all.flatMap((effect) =>
      credits[effect].map((own, at) => {
        const cause = causes[effect][at];
        return { source: variables[cause].name, target: variables[effect].name, score: own * reach[cause] };
      }),
    );
    return { ...state, ranking: highestFirst([...(state.ranking ?? []), ...added]) };
  };
  ask.ifStopped(soFar);

  const groups = chunks(all, EFFECTS_PER_TASK);
  const near = (
    await ask.tasks(
      dataset,
      closest,
      groups.map((effects) => ({ effects, causes: possible })),
    )
  ).flat();
  for (const [at, effect] of all.entries()) causes[effect] = near[at].filter((cause) => !forbids(cause, effect));
  for (let pass = 0; pass < PASSES; pass++) {
    const favour = reachOf().map((own) => Number(((GRANTED + own) ** FAVOUR_POWER).toPrecision(4)));
    const inputs = groups.map((effects) => ({ effects, causes: effects.map((effect) => causes[effect]), favour }));
    await ask.tasks(dataset, credit, inputs, (answers) => {
      for (const answer of answers) credits[answer.effect] = answer.credits;
    });
  }
  return soFar();
}

export const rankPairs: Stage = {
  name: "rank",
  tasks: [closest, credit],
  run(state, ask) {
    const { dataset } = state;
    const knowledge = knowledgeAmong(state);
    const effects = [...dataset.variables.keys()];
    return rankAmong(state, ask, {
      dataset,
      effects,
      causes: possibleCauses(knowledge, effects.length),
      forbids: knowledge.forbids,
    });
  },
};
