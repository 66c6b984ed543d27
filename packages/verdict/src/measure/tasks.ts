import type { Dataset } from "@causeflow/core";
import type { Ask, TaskKind } from "@causeflow/stage";
import { chunks, taskKind, variable, variables } from "@causeflow/stage";
import * as z from "zod";
import { profilesOf } from "./columns.js";
import { independentComponents } from "./components.js";
import { instrumentedSlopes } from "./instruments.js";
import { arrowShares } from "./rivals.js";
import { compareShapes } from "./shapes.js";
import { compareSkews } from "./skews.js";
import { askWitnesses } from "./witnesses.js";

const ends = z.tuple([variable, variable]).readonly();

export const profiles = taskKind(
  "profiles",
  { members: variables, causes: variables },
  ({ members, causes }, { models }) => profilesOf(models, members, causes),
);

export const witnessed = taskKind(
  "witnesses",
  {
    questions: z.array(
      z.strictObject({ ends, witnesses: variables, own: z.array(variables).readonly(), worth: z.number() }),
    ),
  },
  ({ questions }, { models }) => questions.map((question) => askWitnesses(models.features, question)),
);

export const skews = taskKind("skews", { questions: z.array(ends) }, ({ questions }, { models }) =>
  questions.map((question) => compareSkews(models, question)),
);

export const shapes = taskKind(
  "shapes",
  { questions: z.array(z.strictObject({ ends, given: variables })) },
  ({ questions }, { models }) => questions.map((question) => compareShapes(models, question)),
);

export const components = taskKind("components", { members: variables }, ({ members }, { models }) =>
  independentComponents(models, members),
);

export const rivals = taskKind(
  "rival-graphs",
  { members: variables, neighbours: z.array(variables), barred: z.array(variables), worth: z.number() },
  (question, { models }) => arrowShares(models.features, question),
);

export const instrumented = taskKind(
  "instruments",
  {
    effect: variable,
    moved: z.array(z.strictObject({ cause: variable, instruments: variables })).readonly(),
    others: variables,
  },
  (question, { features }) => instrumentedSlopes(features, question),
);

export const MEASURING_TASKS: readonly TaskKind[] = [
  profiles,
  witnessed,
  skews,
  shapes,
  components,
  rivals,
  instrumented,
];

/** A pair takes about as long to measure as a task does to send, so they travel together. */
const ROWS_PER_TASK = 8000;
const LEAST_PER_TASK = 4;

/** One answer for each question, from a task that takes several at a time. */
export async function askEach<Question, Reply>(
  ask: Ask,
  dataset: Dataset,
  kind: TaskKind<{ questions: Question[] }, Reply[]>,
  all: readonly Question[],
): Promise<Reply[]> {
  const inputs = chunks(all, Math.max(LEAST_PER_TASK, Math.ceil(ROWS_PER_TASK / dataset.rows))).map((questions) => ({
    questions,
  }));
  return (await ask.tasks(dataset, kind, inputs)).flat();
}
