import type { TaskKind } from "@causeflow/stage";

/** The kinds of task that the questions ask for, beyond those of `discover`. */
export const QUESTION_TASKS: readonly TaskKind[] = [];
