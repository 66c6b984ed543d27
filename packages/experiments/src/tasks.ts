import type { Ask } from "@causeflow/stage";
import { type TaskKind, taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import * as z from "zod";
import { type Experiment, ExperimentColumns } from "./experiment.js";
import { answerCause, answerFamily } from "./questions.js";

const columnsOf = ({ dataset }: Workbench): ExperimentColumns => new ExperimentColumns(dataset as Experiment);
const members = { child: variable, parents: variables, own: variables };
const family = { ...members, partners: z.array(z.strictObject(members)).readonly() };

/** The conditions that shift one variable, given its parents. */
export const familyShifts = taskKind("family-shifts", family, (question, bench) =>
  answerFamily(bench.once(columnsOf), question),
);

/** What one more parent explains of those shifts. */
export const causeShifts = taskKind(
  "cause-shifts",
  { ...family, cause: variable, levels: variables },
  (question, bench) => answerCause(bench.once(columnsOf), question),
);

/** Asks each question once. */
export function remembering<Input extends object, Output>(
  ask: Ask,
  experiment: Experiment,
  kind: TaskKind<Input, Output>,
): (questions: readonly Input[]) => Promise<Output[]> {
  const answers = new Map<string, Output>();
  return async (questions) => {
    const keys = questions.map((question) => JSON.stringify(question));
    const missing = [...new Map(keys.flatMap((key, at) => (answers.has(key) ? [] : [[key, questions[at]] as const])))];
    const inputs = missing.map(([, question]) => question);
    const fresh = inputs.length > 0 ? await ask.tasks(experiment, kind, inputs) : [];
    for (const [at, [key]] of missing.entries()) answers.set(key, fresh[at]);
    return keys.map((key) => answers.get(key) as Output);
  };
}
