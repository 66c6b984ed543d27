// What a run shows on standard error while it works.

import { counted } from "@causeflow/core";
import { describeTable } from "@causeflow/prepare";
import type { DiscoveryEvent, RunStage } from "@causeflow/stage";
import type { SingleBar } from "cli-progress";
import { logNotice } from "./input.js";
import type { Log } from "./terminal.js";

const STAGE_LABELS: Record<RunStage, string> = {
  time: "Allowing for time",
  conditions: "Comparing groups",
  factors: "Finding factors",
  around: "Finding partners",
  rank: "Ranking pairs",
  skeleton: "Testing links",
  cpdag: "Finding colliders",
  orient: "Directing edges",
  refine: "Refining",
  interventions: "Using experiments",
  measure: "Measuring links",
  leads: "Testing leads",
  verdict: "Weighing the arrows",
  contrast: "Comparing the conditions",
  check: "Checking the graph",
  effects: "Sizing effects",
  resample: "Resampling",
};

const LABEL_WIDTH = Math.max(...Object.values(STAGE_LABELS).map((label) => label.length));

const TIME_UNITS = { day: 86_400, hour: 3600, minute: 60 };

/** In the largest unit of which there are two or more: an estimate is no finer than that. */
export function roughly(seconds: number): string {
  const [unit, length] = Object.entries(TIME_UNITS).find(([, span]) => seconds >= 2 * span) ?? ["second", 1];
  return counted(Math.max(1, Math.round(seconds / length)), unit);
}

/** A revised estimate is printed if it is this many times the first. */
const WORTH_REVISING = 1.5;

function describeEstimate({ seconds, bytes, workers }: Extract<DiscoveryEvent, { type: "estimate" }>): string {
  const memory = `${Math.max(0.1, bytes / 1e9).toFixed(1)} GB`;
  return `Expect about ${roughly(seconds)} and ${memory} on ${counted(workers, "thread")}; more if the graph is dense.`;
}

async function createBar(): Promise<SingleBar> {
  const { default: bars } = await import("cli-progress");
  // With `linewrap` the line is cut to fit, and no terminal setting is left changed if the process is killed.
  const look = {
    format: "{stage} {bar} {percent} {elapsed}",
    barsize: 30,
    linewrap: true,
    clearOnComplete: true,
  };
  return new bars.SingleBar(look, bars.Presets.shades_classic);
}

export interface Progress {
  show(event: DiscoveryEvent): void;
  close(): void;
}

export async function createProgress(log: Log, withBar: boolean): Promise<Progress> {
  const bar = withBar ? await createBar() : undefined;
  let expected = 0;
  const draw = (stage: RunStage, share: number): void => {
    const elapsed = `(${Math.floor(process.uptime())} s)`;
    const percent = `${Math.floor(100 * share)}%`;
    const labels = { stage: STAGE_LABELS[stage].padEnd(LABEL_WIDTH), percent, elapsed };
    if (!bar?.isActive) bar?.start(1, share, labels);
    bar?.update(share, labels);
  };
  const logAboveBar: Log = (message) => {
    bar?.stop();
    log(message);
  };
  return {
    show(event) {
      if (event.type === "read") logAboveBar(describeTable(event.rows, event.variables));
      else if (event.type === "notice") logNotice(event.notice, logAboveBar);
      else if (event.type === "estimate") {
        if (event.seconds > WORTH_REVISING * expected) logAboveBar(describeEstimate(event));
        expected ||= Math.max(1, event.seconds);
      } else if (event.type === "progress") draw(event.stage, event.share);
    },
    close: () => bar?.stop(),
  };
}
