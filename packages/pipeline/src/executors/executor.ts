import type { Dataset } from "@causeflow/core";
import type { Observable } from "rxjs";
import type { Resampling, SubsampleJob } from "../resampling/subsample.js";
import type { Task, TaskSettings } from "../search/tasks.js";

/** What every job of one run is about. It reaches each thread and each machine once. */
export interface Workload {
  dataset: Dataset;
  settings: TaskSettings;
  resampling?: Resampling;
}

/** One task of the search, or a whole search on a subsample. Plain JSON, and so is its result. */
export type Job = Task | SubsampleJob;

export interface Finished {
  /** The job's position in its batch. */
  index: number;
  result: unknown;
}

/** Somewhere to run jobs. A job's result does not depend on where that is. */
export interface Executor {
  /** Emits each job's result once, in any order, and completes. Unsubscribing drops the jobs not yet begun. */
  run(jobs: readonly Job[]): Observable<Finished>;
  /** Stops all work and frees what the executor holds. */
  close(): Promise<void>;
}
