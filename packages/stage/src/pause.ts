import { nextTurn } from "@causeflow/core";
import { defer, fromEvent, type Observable, of, take } from "rxjs";

/** Short enough for timers, signals and a progress bar to feel prompt; long enough to cost nothing. */
const SLICE_MS = 20;

/**
 * Gives a function to await between pieces of work. It lets the event loop turn once in every slice of time, and
 * rejects once `signal` is aborted.
 */
export function createPause(signal: AbortSignal): () => Promise<void> {
  let sliceStart = performance.now();
  return async () => {
    if (performance.now() - sliceStart >= SLICE_MS) {
      await nextTurn();
      sliceStart = performance.now();
    }
    signal.throwIfAborted();
  };
}

/** Emits once, when `signal` is aborted or at once if it already is. */
export function whenAborted(signal: AbortSignal): Observable<unknown> {
  return defer(() => (signal.aborted ? of(undefined) : fromEvent(signal, "abort").pipe(take(1))));
}
