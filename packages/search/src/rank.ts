import { possibleCauses, type RankedEdge } from "@causeflow/graph";
import { mean } from "@causeflow/numerics";
import { CauseFeatures, closestCauses, creditsFor } from "@causeflow/refinement";
import type { Stage } from "@causeflow/stage";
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
    effects.map((effect, at) => creditsFor(bench.once(causeFeatures), effect, causes[at], favour)),
);

/** Orders the pairs by the cause's credit for the effect, times its credit for all effects. */
export const rankPairs: Stage = {
  name: "rank",
  tasks: [closest, credit],
  async run(state, ask) {
    const { dataset } = state;
    const knowledge = knowledgeAmong(state);
    const all = [...dataset.variables.keys()];
    const possible = possibleCauses(knowledge, all.length);
    const groups = chunks(all, EFFECTS_PER_TASK);
    const near = (
      await ask.tasks(
        dataset,
        closest,
        groups.map((effects) => ({ effects, causes: possible })),
      )
    ).flat();
    const causes = near.map((own, effect) => own.filter((cause) => !knowledge.forbids(cause, effect)));
    let [credits, reach]: [number[][], number[]] = [[], all.map(() => 0)];
    for (let pass = 0; pass < PASSES; pass++) {
      const favour = reach.map((own) => Number(((GRANTED + own) ** FAVOUR_POWER).toPrecision(4)));
      const inputs = groups.map((effects) => ({ effects, causes: effects.map((effect) => causes[effect]), favour }));
      credits = (await ask.tasks(dataset, credit, inputs)).flat();
      const totals = all.map(() => 0);
      for (const [effect, own] of causes.entries())
        for (const [at, cause] of own.entries()) totals[cause] += credits[effect][at];
      const usual = mean(possible.map((cause) => totals[cause])) || 1;
      reach = totals.map((total) => total / usual);
    }
    const ranking = causes.flatMap((own, effect) =>
      own.map(
        (cause, at): RankedEdge => ({
          source: dataset.variables[cause].name,
          target: dataset.variables[effect].name,
          score: credits[effect][at] * reach[cause],
        }),
      ),
    );
    return { ...state, ranking: ranking.sort((a, b) => b.score - a.score) };
  },
};
