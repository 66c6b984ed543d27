/** Serializable work over one data set. */
export type Task = { kind: string };
export type TaskResult<_Kind extends Task = Task> = unknown;
export type TaskSettings = { test: "kernel" | "kci" | "fisher-z" };
