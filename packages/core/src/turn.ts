/** Lets timers, signals and messages in. Browsers have no `setImmediate`, and slow a hidden page's timers down. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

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
