import type { TaskKind } from "@causeflow/stage";

/** The kinds of task that questions about effects ask for, beyond those of `discover`. */
export const EFFECT_TASKS: readonly TaskKind[] = [];
