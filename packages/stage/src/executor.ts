import type { Dataset } from "@causeflow/core";
import type { Observable } from "rxjs";
import type { TaskSettings } from "./options.js";

/** What a batch of jobs is about. A run has a few, one after another, and each reaches a thread or a machine once. */
export interface Workload {
  dataset: Dataset;
  settings: TaskSettings;
}

/** One task. Plain JSON, and so is its result. */
export interface Job {
  kind: string;
  input: object;
}

export interface Finished {
  /** The job's position in its batch. */
  index: number;
  result: unknown;
}

/** Somewhere to run jobs. A job's result does not depend on where that is. */
export interface Executor {
  /** How many jobs it runs at once. */
  readonly threads: number;
  /** Emits each job's result once, in any order, and completes. Unsubscribing drops the jobs not yet begun. */
  run(workload: Workload, jobs: readonly Job[]): Observable<Finished>;
  /** Stops all work and frees what the executor holds. */
  close(): Promise<void>;
}

/** Remembers what `make` gave for the latest key, so that an earlier workload's caches are freed. */
export function forLatest<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  let latest: { key: Key; value: Value } | undefined;
  return (key) => {
    if (!latest || latest.key !== key) latest = { key, value: make(key) };
    return latest.value;
  };
}
