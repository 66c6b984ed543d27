import type { Dataset } from "@causeflow/core";
import { createPause } from "@causeflow/core";
import type { Ask, Progress, Stage, StageEvent, StageName, State, TaskKind, TaskSettings } from "@causeflow/stage";
import { type Executor, forLatest, type Workload, whenAborted } from "@causeflow/stage";
import { defer, from, lastValueFrom, mergeMap, mergeScan, type Observable, of, takeUntil, tap, throwError } from "rxjs";
import { RunShare } from "./share.js";

export type SchedulerEvent = StageEvent | Progress | { type: "stage"; stage: StageName };

/** Ten reports a second are as many as a progress bar can show. */
const PROGRESS_MS = 100;
/** A quick run reports each step of this size too, however soon it comes. */
const PROGRESS_STEP = 0.02;

/** Runs stages one after another, hands their batches to an executor, and cuts them short when the run is halted. */
export class Scheduler implements Ask {
  readonly pause: () => Promise<void>;
  /** The state so far. */
  soFar?: () => State;
  private readonly halted: Observable<never>;
  private readonly workloadOf: (dataset: Dataset) => Workload;
  private progress: Omit<Progress, "type" | "share"> = { stage: "skeleton", done: 0, total: 0 };
  private share = new RunShare([]);
  private reported = { at: -Infinity, share: 0 };

  constructor(
    private readonly executor: Executor,
    settings: TaskSettings,
    private readonly halt: AbortSignal,
    private readonly listen: (event: SchedulerEvent) => void = () => {},
  ) {
    this.pause = createPause(halt);
    this.halted = whenAborted(halt).pipe(mergeMap(() => throwError(() => halt.reason)));
    this.workloadOf = forLatest((dataset) => ({ dataset, settings }));
  }

  get stage(): StageName {
    return this.progress.stage;
  }

  /** Emits the state that each stage leaves. A halt errs at once, even while a caller's own test is out. */
  run(stages: readonly Stage[], start: State): Observable<State> {
    this.share = new RunShare(stages);
    return from(stages).pipe(
      mergeScan((state, stage) => (stage.applies?.(state) === false ? of(state) : this.enter(stage, state)), start, 1),
      takeUntil(this.halted),
    );
  }

  async tasks<Input extends object, Output>(
    dataset: Dataset,
    { name }: TaskKind<Input, Output>,
    inputs: readonly Input[],
    onAnswer?: (answer: Output) => void,
  ): Promise<Output[]> {
    await this.pause();
    const answers = new Array<Output>(inputs.length);
    if (inputs.length === 0) return answers;
    this.progress.total += inputs.length;
    this.report();
    const jobs = inputs.map((input) => ({ kind: name, input }));
    const finished = this.executor.run(this.workloadOf(dataset), jobs).pipe(
      takeUntil(this.halted),
      tap(({ index, result }) => {
        answers[index] = result as Output;
        onAnswer?.(answers[index]);
        this.share.advance(++this.progress.done, this.progress.total);
        this.report();
      }),
    );
    await lastValueFrom(finished);
    return answers;
  }

  emit(event: SchedulerEvent): void {
    if (!this.halt.aborted) this.listen(event);
  }

  /** Reports that the run has come to its end. */
  finish(): void {
    this.emit({ type: "progress", ...this.progress, share: 1 });
  }

  ifStopped(soFar: () => State): void {
    this.soFar = soFar;
  }

  private enter(stage: Stage, state: State): Observable<State> {
    return defer(async () => {
      this.soFar = () => state;
      if (stage.name) {
        this.progress = { stage: stage.name, done: 0, total: 0 };
        this.share.enter(stage, state);
        this.reported.at = -Infinity;
        this.emit({ type: "stage", stage: stage.name });
      }
      // A stage that a halt leaves behind rejects at its next batch, when nobody is listening.
      return Promise.resolve(stage.run(state, this)).catch((error) =>
        this.halt.aborted ? state : Promise.reject(error),
      );
    });
  }

  private report(): void {
    const [at, share] = [performance.now(), this.share.value];
    if (at - this.reported.at < PROGRESS_MS && share - this.reported.share < PROGRESS_STEP) return;
    this.reported = { at, share };
    this.emit({ type: "progress", ...this.progress, share });
  }
}
