import type { Ask } from "@causeflow/stage";
import { chunks, type TaskKind, taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import * as z from "zod";
import { escapedRows } from "./escapes.js";
import { type Experiment, ExperimentColumns } from "./experiment.js";
import { slopesOf } from "./predictions.js";
import { profileOf } from "./profile.js";
import { answerCause, answerFamily } from "./questions.js";
import { Totals } from "./totals.js";

const PROFILES_PER_TASK = 16;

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

/** Each condition's shift of some variables. */
export const profiles = taskKind("shift-profiles", { variables }, (question, bench) =>
  question.variables.map((each) => profileOf(bench.once(columnsOf), each)),
);

export async function askTotals(ask: Ask, experiment: Experiment): Promise<Totals> {
  const inputs = chunks([...experiment.variables.keys()], PROFILES_PER_TASK).map((variables) => ({ variables }));
  return new Totals(experiment, (await ask.tasks(experiment, profiles, inputs)).flat());
}

/** The rows of some levels that look like controls. */
export const escapes = taskKind("escapes", { levels: variables, markers: variables }, (question, bench) =>
  escapedRows(bench.once(columnsOf), question),
);

export const familySlopes = taskKind(
  "family-slopes",
  { child: variable, parents: variables },
  ({ child, parents }, bench) => (parents.length > 0 ? slopesOf(bench.once(columnsOf), child, parents) : []),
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
