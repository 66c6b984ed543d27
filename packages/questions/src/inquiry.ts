// A question's line to its caller. It may take several runs of the engine, and their progress must read as one.

import type { Notice } from "@causeflow/core";
import { createPause, parseOptions } from "@causeflow/core";
import type { Control, DiscoverOptions, DiscoveryEvent, Progress, Settings, StageName } from "@causeflow/stage";
import { discoverOptions, discoverOptionsShape, settingsIn } from "@causeflow/stage";
import type { ContrastSettings } from "./options.js";

type Listeners = Pick<ContrastSettings, "signal" | "onProgress" | "onEvent">;

/** A share of the whole work: where it starts and where it ends. */
export type Span = readonly [from: number, to: number];

/** A progress bar shows nothing finer. */
const LEAST_STEP = 0.005;

export function partOf([from, to]: Span, part: number, parts: number): Span {
  return [from + ((to - from) * part) / parts, from + ((to - from) * (part + 1)) / parts];
}

export class Inquiry {
  private readonly halt: AbortSignal;
  private readonly pause: () => Promise<void>;
  private share = 0;

  constructor(
    private readonly stage: StageName,
    private readonly listeners: Listeners,
  ) {
    this.halt = listeners.signal ?? new AbortController().signal;
    this.halt.throwIfAborted();
    this.pause = createPause(this.halt);
  }

  announce(rows: number, variables: string[]): void {
    this.listeners.onEvent?.({ type: "read", rows, variables });
  }

  /** For a run of the engine that makes up this span. */
  control([from, to]: Span): Control {
    const emit = (event: DiscoveryEvent): void => {
      if (event.type === "progress") this.report(from + (to - from) * event.share, event.done, event.total);
    };
    return { halt: this.halt, emit };
  }

  /** Does a span's work in this thread, an item at a time, so that a signal is heard. */
  async map<Item, Result>(
    span: Span,
    items: readonly Item[],
    work: (item: Item, at: number) => Result | Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const [at, item] of items.entries()) {
      await this.pause();
      results.push(await work(item, at));
      this.report(partOf(span, at, items.length)[1], at + 1, items.length);
    }
    return results;
  }

  /** Ends the work. Each notice is told once. */
  finish(notices: readonly Notice[]): Notice[] {
    this.halt.throwIfAborted();
    this.report(1, 1, 1);
    const distinct = [...new Map(notices.map((notice) => [notice.message, notice])).values()];
    for (const notice of distinct) this.listeners.onEvent?.({ type: "notice", notice });
    return distinct;
  }

  private report(share: number, done: number, total: number): void {
    if (share < Math.min(1, this.share + LEAST_STEP)) return;
    this.share = share;
    const progress: Progress = { type: "progress", stage: this.stage, share, done, total };
    this.listeners.onProgress?.(progress);
    this.listeners.onEvent?.(progress);
  }
}

/** The settings of `discover` that a question's own amount to. */
export function searchSettings(own: object, more: DiscoverOptions = {}): Settings {
  return parseOptions(discoverOptions, { ...settingsIn(discoverOptionsShape, own), ...more });
}
