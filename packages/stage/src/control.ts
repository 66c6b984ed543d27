import type { CausalDag, CausalGraph, Notice } from "@causeflow/core";
import { EMPTY, filter, lastValueFrom, map, merge, Observable, timer } from "rxjs";
import { whenAborted } from "./aborted.js";
import type { DiscoveryEvent } from "./events.js";
import type { Settings } from "./options.js";

/** The reason with which a run is halted when it should still give the graph so far. */
export class EarlyStop extends Error {
  toNotice(consequence: string): Notice {
    return { code: "stopped", message: `${this.message} ${consequence}`, columns: [] };
  }
}

/** A run's line to its subscriber. */
export interface Control {
  emit(event: DiscoveryEvent): void;
  /** Aborted when work must end: with an `EarlyStop`, or with any other reason if no result is wanted. */
  readonly halt: AbortSignal;
}

/** Emits each reason to halt a run, as it arises. */
export function haltsOf({ signal, stop, timeLimit }: Settings): Observable<unknown> {
  return merge(
    signal ? whenAborted(signal).pipe(map(() => signal.reason)) : EMPTY,
    stop ? whenAborted(stop).pipe(map(() => new EarlyStop("The run was interrupted."))) : EMPTY,
    timeLimit ? timer(1000 * timeLimit).pipe(map(() => new EarlyStop("The run reached its time limit."))) : EMPTY,
  );
}

/** Starts `run` for each subscriber, and ends its events with the graph that it resolves to. */
export function observeRun(
  settings: Settings,
  run: (control: Control) => Promise<CausalGraph>,
): Observable<DiscoveryEvent> {
  const { signal, onProgress } = settings;
  return new Observable((subscriber) => {
    signal?.throwIfAborted();
    const halting = new AbortController();
    subscriber.add(haltsOf(settings).subscribe((reason) => halting.abort(reason)));

    const announced = new Set<string>();
    const emit = (event: DiscoveryEvent): void => {
      if (event.type === "notice") {
        if (announced.has(event.notice.message)) return;
        announced.add(event.notice.message);
      }
      if (event.type === "progress") onProgress?.(event);
      subscriber.next(event);
    };
    const finish = (graph: CausalGraph): void => {
      signal?.throwIfAborted();
      for (const notice of graph.getAttribute("notices")) emit({ type: "notice", notice });
      emit(
        graph.getAttribute("kind") === "dag" ? { type: "dag", graph: graph as CausalDag } : { type: "cpdag", graph },
      );
      subscriber.complete();
    };
    run({ emit, halt: halting.signal })
      .then(finish)
      .catch((error) => subscriber.error(error));
    return () => halting.abort();
  });
}

/** Subscribes to a run, and resolves to the graph of its last event. */
export async function resultOf(events: Observable<DiscoveryEvent>): Promise<CausalGraph> {
  return (await lastValueFrom(events.pipe(filter((event) => "graph" in event)))).graph;
}
