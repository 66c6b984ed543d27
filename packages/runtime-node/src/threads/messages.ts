// What passes between a pool and its threads.
import type { Finished, Workload } from "@causeflow/stage";
import type { SharedBatch } from "./batch.js";
import type { Failure } from "./failure.js";

/** Jobs for whichever threads are free. A thread holds one workload for each run. */
export interface Offer {
  id: number;
  run: string;
  batch: SharedBatch;
  /** Sent only when it differs from that of the run's offer before. */
  workload?: Workload;
}

export type Order = Offer | { forget: string };

/** `id` is that of the offer. */
export type Report = { id: number; finished: Finished[] } | { id: number; failure: Failure };
