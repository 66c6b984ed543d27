import { fitFamily } from "@causeflow/mechanisms";
import { judgeByNetworks } from "@causeflow/orientation";
import { bestLinearGraph } from "@causeflow/refinement";
import { taskKind, variable, variables } from "@causeflow/stage";
import * as z from "zod";

/** One variable's model on some parents. */
export const fit = taskKind(
  "fit",
  { child: variable, parents: variables, keepParents: z.boolean(), rowsOf: variables },
  (question, { models }) => fitFamily(models, question),
);

/** The best linear graph, as a second start for refinement. */
export const linearGraph = taskKind(
  "linear-graph",
  { neighbours: z.array(variables), positions: variables },
  (start, { models }) => bestLinearGraph(models, start),
);

/** One edge's direction, by networks or mixtures. */
export const direction = taskKind(
  "direction",
  { x: variable, y: variable, parentsOfX: variables, parentsOfY: variables },
  (question, { models, settings, pause }) => judgeByNetworks(models, question, settings, pause),
);
