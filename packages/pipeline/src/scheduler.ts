import type { Notice } from "@causeflow/core";
import { firstValueFrom, from, lastValueFrom, mergeMap, type Observable, takeUntil, tap, throwError } from "rxjs";
import type { Control } from "./control.js";
import type { Estimate } from "./estimate.js";
import type { RunStage } from "./events.js";
import type { Executor, Job, Workload } from "./executors/executor.js";
import { openLocalExecutor } from "./executors/local.js";
import { repeatableOptions } from "./options.js";
import { createPause, whenAborted } from "./pause.js";
import type { Study } from "./study.js";

/** Ten reports a second are as many as a progress bar can show. */
const PROGRESS_MS = 100;

/** Hands a run's batches to its executor, reports their progress, and cuts them short when the run is halted. */
export class Scheduler {
  /** Lets the event loop turn if it is due to, and rejects if the run is halted. */
  readonly pause: () => Promise<void>;
  private readonly halted: Observable<never>;
  private executor?: Executor;
  private progress: { stage: RunStage; done: number; total: number } = { stage: "skeleton", done: 0, total: 0 };
  private reportedAt = -Infinity;

  constructor(private readonly control: Control) {
    this.pause = createPause(control.halt);
    this.halted = whenAborted(control.halt).pipe(mergeMap(() => throwError(() => control.halt.reason)));
  }

  /** Readies threads or a cluster for the run, behind its checkpoint. */
  async open(workload: Workload, { settings, dataset, timeOrder }: Study, estimate: Estimate): Promise<void> {
    await this.pause();
    const notify = (notice: Notice): void => this.control.emit({ type: "notice", notice });
    let { workers } = estimate;
    if (settings.redis === undefined) {
      this.executor = await openLocalExecutor(workload, estimate);
    } else {
      const { openClusterExecutor } = await import("./cluster/executor.js");
      const cluster = await openClusterExecutor(workload, settings.redis, { signal: this.control.halt, notify });
      [this.executor, workers] = [cluster, cluster.threads];
    }
    if (settings.checkpoint !== undefined) {
      const { withCheckpoint } = await import("./checkpoint/executor.js");
      // More subsamples, or another threshold, make use of the same results.
      const options = repeatableOptions({ ...settings, resamples: undefined, minStability: undefined });
      this.executor = await withCheckpoint(this.executor, settings.checkpoint, { dataset, timeOrder, options }, notify);
    }
    this.control.emit({ type: "estimate", seconds: estimate.cpuSeconds / workers, bytes: estimate.bytes, workers });
  }

  get stage(): RunStage {
    return this.progress.stage;
  }

  enter(stage: RunStage): void {
    this.progress = { stage, done: 0, total: 0 };
    this.control.emit({ type: "stage", stage });
  }

  /** Resolves to the jobs' results in order. `onResult` hears each one as it comes. */
  async run<Result>(jobs: readonly Job[], onResult?: (result: Result) => void): Promise<Result[]> {
    await this.pause();
    if (!this.executor) throw new Error("The scheduler is not open.");
    const results = new Array<Result>(jobs.length);
    this.progress.total += jobs.length;
    this.report();
    const finished = this.executor.run(jobs).pipe(
      takeUntil(this.halted),
      tap(({ index, result }) => {
        results[index] = result as Result;
        onResult?.(results[index]);
        this.progress.done++;
        this.report();
      }),
    );
    await lastValueFrom(finished, { defaultValue: undefined });
    return results;
  }

  /** Settles as `work` does, unless the run is halted first: a caller's own test may take long to come back. */
  unlessHalted<Result>(work: Promise<Result>): Promise<Result> {
    // Left behind, it rejects at its next batch.
    work.catch(() => undefined);
    return firstValueFrom(from(work).pipe(takeUntil(this.halted)));
  }

  async close(): Promise<void> {
    await this.executor?.close();
  }

  private report(): void {
    const { done, total } = this.progress;
    if (total === 0 || (done < total && performance.now() - this.reportedAt < PROGRESS_MS)) return;
    this.reportedAt = performance.now();
    this.control.emit({ type: "progress", ...this.progress });
  }
}
