import { nextTurn } from "@causeflow/core";
import type { ReadSettings } from "./options.js";

/** Short enough that Ctrl-C and a page feel prompt, long enough that the pauses cost nothing. */
const STRETCH_MS = 100;

/** Lets a long reading report its progress, and hear that it should stop. */
export class Watch {
  private constructor(
    private readonly settings: Pick<ReadSettings, "signal" | "onProgress">,
    private readonly shared: { share: number; due: number },
    private readonly start: number,
    private readonly length: number,
  ) {}

  static of(settings: Pick<ReadSettings, "signal" | "onProgress"> = {}): Watch {
    return new Watch(settings, { share: 0, due: performance.now() + STRETCH_MS }, 0, 1);
  }

  get signal(): AbortSignal | undefined {
    return this.settings.signal;
  }

  /** A watch for the step that takes this one from one share to another. */
  part(from: number, to: number): Watch {
    return new Watch(this.settings, this.shared, this.start + from * this.length, (to - from) * this.length);
  }

  /** For work that cannot be told to stop: it goes on, but nobody waits for it. */
  await<Result>(work: Promise<Result>): Promise<Result> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  isDue(): boolean {
    return performance.now() > this.shared.due;
  }

  /** Notes the share that is done and, now and then, lets timers and signals run. Throws once aborted. */
  async reach(share: number): Promise<void> {
    const { shared } = this;
    shared.share = Math.max(shared.share, this.start + Math.min(share, 1) * this.length);
    if (this.isDue()) {
      this.settings.onProgress?.(shared.share);
      await nextTurn();
      shared.due = performance.now() + STRETCH_MS;
    }
    this.signal?.throwIfAborted();
  }
}
