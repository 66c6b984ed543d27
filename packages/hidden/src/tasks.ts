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
import { contestOn } from "./narrow.js";
import type { PlainModel } from "./pathways.js";
import { withoutPathways } from "./pathways.js";

const correlations = ({ features }: Workbench): ReturnType<typeof correlationsOf> => correlationsOf(features);
/** Every row needs its factors, however many there are. */
const allRows = ({ features, dataset }: Workbench): ModelColumns => new ModelColumns(features, dataset.rows);

/** The linear model with as many factors as there are. */
export const countFactors = taskKind(
  "count-factors",
  { wanted: z.union([z.enum(["auto", "any"]), z.int().min(1)]), least: z.int().min(0), onlyBroad: z.boolean() },
  ({ wanted, least, onlyBroad }, bench): PlainModel => {
    const own = bench.once(correlations);
    const curves = curvesOf(bench.features, own);
    const leadOf = contestOn(bench.features, own);
    // The count is a finding about the data, so the run's seed does not move it.
    const { reach, equations } = chooseFactors(own, wanted, createRandom(0), {
      least,
      onlyBroad,
      curves,
      leadOf,
    });
    return {
      members: own.members,
      reach: reach.map((factor) => [...factor]),
      equations: equations.map((equation) => ({
        ...equation,
        slopes: [...equation.slopes],
        loadings: [...equation.loadings],
      })),
    };
  },
);

const numbers = z.array(z.number());
const plainModel = z.object({
  members: variables,
  reach: z.array(numbers),
  equations: z.array(z.object({ parents: variables, slopes: numbers, loadings: numbers, noise: z.number() })),
});

/** The reach of the factors that no experiment drives. */
export const dropPathways = taskKind(
  "drop-pathways",
  { model: plainModel, treatments: z.array(z.object({ levels: variables, targets: variables })) },
  ({ model, treatments }, { features }) => withoutPathways(features, model, treatments).map((factor) => [...factor]),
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
