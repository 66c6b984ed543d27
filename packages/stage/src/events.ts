import type { CausalDag, CausalGraph, Notice } from "@causeflow/core";
import type { StageEvent, StageName } from "./stage.js";

export type RunStage = StageName;

export interface Progress {
  type: "progress";
  stage: RunStage;
  /** Of the whole run, roughly. It only rises, and is 1 only when the run has finished. */
  share: number;
  /** Tasks of the stage, or subsamples. `total` grows as a stage finds more to do. */
  done: number;
  total: number;
}

/** What a run tells its subscriber. The last event holds the result: `dag`, or `cpdag` under `stopAfter`. */
export type DiscoveryEvent =
  /** What the table came to after preparation. Always first. */
  | { type: "read"; rows: number; variables: string[] }
  | { type: "notice"; notice: Notice }
  /** For a sparse graph, on `workers` threads; `bytes` is the peak memory of this process. */
  | { type: "estimate"; seconds: number; bytes: number; workers: number }
  | { type: "stage"; stage: RunStage }
  | Progress
  | Exclude<StageEvent, { type: "cpdag" }>
  | { type: "cpdag"; graph: CausalGraph }
  | { type: "dag"; graph: CausalDag };
