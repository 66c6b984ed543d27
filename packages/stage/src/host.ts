import type { Dataset, Notice } from "@causeflow/core";
import type { Executor } from "./executor.js";
import type { Settings } from "./options.js";

export interface Machine {
  cores: number;
  bytes: number;
}

export interface Staffing {
  /** Threads that compute. */
  workers: number;
  /** Whether the calling thread is one of them. It is if it is the only one. */
  callerComputes: boolean;
  /** How long the calling thread works alone before it starts the others. */
  soloMs: number;
}

export interface ExecutorRequest {
  settings: Settings;
  /** The data set as it was prepared, which a checkpoint belongs to. */
  dataset: Dataset;
  staffing: Staffing;
  signal: AbortSignal;
  notify(notice: Notice): void;
}

/** All that differs between Node and a browser. */
export interface Host {
  machine(): Machine;
  /** The text of a file that an option names. */
  readText(path: string): Promise<string>;
  /** Readies threads or a cluster for a run, behind its checkpoint. */
  openExecutor(request: ExecutorRequest): Promise<Executor>;
}
