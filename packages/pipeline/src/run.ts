import type { CausalGraph, Notice } from "@causeflow/core";
import type { Executor, Host, Stage, State } from "@causeflow/stage";
import { type Control, EarlyStop, taskSettingsOf } from "@causeflow/stage";
import { lastValueFrom, tap } from "rxjs";
import { Announced } from "./announced.js";
import { estimateRun, shapeOf } from "./estimate.js";
import { Pace } from "./pace.js";
import { toGraph } from "./result/graph.js";
import { stoppedState } from "./result/partial.js";
import { settle } from "./result/settle.js";
import { Scheduler, type SchedulerEvent } from "./scheduler.js";

/** The CPDAG on the way to a DAG, as a run that stopped there would have given it. */
function interimGraph(state: State): CausalGraph {
  const settings = { ...state.settings, stopAfter: "cpdag" as const, resamples: undefined, minStability: undefined };
  return toGraph({ ...state, ...settle(state, state), settings });
}

/** Takes a prepared study through the stages on a host's executor, to their end or to an early stop. */
export async function runStages(stages: readonly Stage[], start: State, host: Host, control: Control): Promise<State> {
  const { settings, dataset } = start;
  const notify = (notice: Notice): void => control.emit({ type: "notice", notice });
  control.emit({ type: "read", rows: dataset.rows, variables: start.nodes.map((node) => node.name) });
  start.notices.forEach(notify);
  const estimate = estimateRun(shapeOf(start), settings, host.machine());
  const announced = new Announced();
  const listen = (event: SchedulerEvent): void => {
    announced.hear(event);
    control.emit(event.type === "cpdag" ? { type: "cpdag", graph: interimGraph(event.state) } : event);
  };
  const ending = (state: State): State => {
    for (const event of [...announced.correctionsFor(state)]) listen(event);
    return state;
  };

  let executor: Executor | undefined;
  let scheduler: Scheduler | undefined;
  try {
    control.halt.throwIfAborted();
    executor = await host.openExecutor({ settings, dataset, staffing: estimate, signal: control.halt, notify });
    const workers = executor.threads;
    const [pace, started] = [new Pace(estimate.cpuSeconds / workers), performance.now()];
    const announce = (seconds?: number): void => {
      if (seconds !== undefined) control.emit({ type: "estimate", seconds, bytes: estimate.bytes, workers });
    };
    announce(estimate.cpuSeconds / workers);
    let hasFactors = false;
    const revise = ({ attributes: { factors = [] } }: State): void => {
      if (hasFactors || factors.length === 0) return;
      hasFactors = true;
      const { cpuSeconds } = estimateRun({ ...shapeOf(start), factors: factors.length }, settings, host.machine());
      pace.byShape = cpuSeconds / workers;
    };
    scheduler = new Scheduler(executor, taskSettingsOf(settings), control.halt, (event) => {
      listen(event);
      if (event.type === "progress") announce(pace.revised((performance.now() - started) / 1000, event.share));
    });
    const end = ending(await lastValueFrom(scheduler.run(stages, start).pipe(tap(revise))));
    scheduler.finish();
    return end;
  } catch (error) {
    if (!(error instanceof EarlyStop)) throw error;
    return ending(stoppedState(scheduler?.soFar?.() ?? start, scheduler?.stage ?? "skeleton", error));
  } finally {
    await executor?.close();
  }
}
