import { ModelColumns } from "@causeflow/mechanisms";
import { createRandom, deriveSeed } from "@causeflow/numerics";
import { taskKind, variables, type Workbench } from "@causeflow/stage";
import * as z from "zod";
import { correlationsOf } from "./correlations.js";
import { chooseFactors } from "./count.js";
import { drawGivenGraph } from "./draw.js";
import { curvesOf } from "./echoes.js";
import { describeGroups } from "./groups/describe.js";
import { drawGroups } from "./groups/find.js";
import { describeFactors } from "./loadings.js";

const correlations = ({ features }: Workbench): ReturnType<typeof correlationsOf> => correlationsOf(features);
/** Every row needs its factors, however many there are. */
const allRows = ({ features, dataset }: Workbench): ModelColumns => new ModelColumns(features, dataset.rows);

/** The number of factors, as their reach, and each variable's parents in the linear graph that goes with them. */
export const countFactors = taskKind(
  "count-factors",
  { wanted: z.union([z.literal("auto"), z.int().min(1)]), onlyBroad: z.boolean() },
  ({ wanted, onlyBroad }, bench) => {
    const own = bench.once(correlations);
    // The count is a finding about the data, so the run's seed does not move it.
    const { reach, equations } = chooseFactors(own, wanted, createRandom(0), {
      onlyBroad,
      curves: curvesOf(bench.features, own),
    });
    const parents = bench.dataset.variables.map((): number[] => []);
    for (const [place, member] of own.members.entries())
      parents[member] = equations[place].parents.map((at) => own.members[at]);
    return { reach: reach.map((factor) => [...factor]), parents };
  },
);

/** One posterior draw of the factors given a graph, and if asked their loadings. */
export const drawFactors = taskKind(
  "draw-factors",
  { start: z.array(z.array(z.number())), parents: z.array(variables), round: z.int(), describe: z.boolean() },
  ({ start, parents, round, describe }, bench) => {
    const models = bench.once(allRows);
    const seed = deriveSeed(bench.settings.seed, "factors", round);
    const draw = drawGivenGraph(models, bench.once(correlations), { count: start.length, start, parents, seed });
    return { draw: draw.map((factor) => [...factor]), factors: describe ? describeFactors(models, draw, parents) : [] };
  },
);

/** One posterior draw of each row's hidden group, the largest group being 0, and what sets each apart. Or none. */
export const findGroups = taskKind("find-groups", {}, (_, bench) => {
  const random = createRandom(deriveSeed(bench.settings.seed, "groups"));
  const drawn = drawGroups(bench.features, bench.once(correlations), random);
  return drawn ? describeGroups(bench.features, drawn) : { codes: [], groups: [] };
});
