// Long work that can be done at once, or with pauses in which the event loop runs.
import { createPause } from "@causeflow/core";
import type { Progress } from "@causeflow/stage";

/** It yields the share that is done, wherever it may pause. */
export type Work<Result> = Generator<number, Result, undefined>;

export interface Watch {
  /** Aborting it rejects the call. */
  signal?: AbortSignal;
  /** Hears each progress event, whose `share` only rises. */
  onProgress?(progress: Progress): void;
}

/** The work as the stretch of a larger one between two shares. */
export function* spanning<Result>(from: number, to: number, work: Work<Result>): Work<Result> {
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    yield from + (to - from) * step.value;
  }
}

export function* inTurn<Item, Result>(
  items: readonly Item[],
  work: (item: Item, at: number) => Work<Result>,
): Work<Result[]> {
  const results: Result[] = [];
  for (const [at, item] of items.entries())
    results.push(yield* spanning(at / items.length, (at + 1) / items.length, work(item, at)));
  return results;
}

/** `items.map`, with a pause before each. */
export function mapped<Item, Result>(items: readonly Item[], make: (item: Item, at: number) => Result): Work<Result[]> {
  return inTurn(items, function* (item, at) {
    yield 0;
    return make(item, at);
  });
}

export function atOnce<Result>(work: Work<Result>): Result {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/** Progress is told in hundredths. */
const STEPS = 100;

export async function watched<Result>(work: Work<Result>, { signal, onProgress }: Watch): Promise<Result> {
  const pause = createPause(signal ?? new AbortController().signal);
  for (let told = -1; ; ) {
    await pause();
    const step = work.next();
    const done = step.done ? STEPS : Math.min(STEPS - 1, Math.floor(STEPS * step.value));
    if (done > told) onProgress?.({ type: "progress", stage: "effects", share: done / STEPS, done, total: STEPS });
    told = Math.max(told, done);
    if (step.done) return step.value;
  }
}
