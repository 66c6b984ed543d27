import { gather, present } from "@causeflow/core";
import { variance } from "@causeflow/numerics";
import { autocorrelation } from "@causeflow/prepare";
import type { Past } from "./past.js";

/** A walk's steps have under this share of its variance. */
const STEP_SHARE = 0.1;
/** Noise about a trend undoes half of each step, and a walk next to nothing. */
const MOST_UNDONE = -0.2;

export function stepsOf(past: Past, variable: number): Float64Array {
  const [values] = past.history.variables[variable].responses;
  const before = past.timeline.shifted(values, 1);
  return values.map((value, row) => value - before[row]);
}

/** Whether a series goes on from wherever it has got to, as a random walk does. */
export function isWalk(past: Past, variable: number): boolean {
  const steps = gather(stepsOf(past, variable), past.timeline.order);
  return variance(present(steps)) < STEP_SHARE && autocorrelation(steps, 1) > MOST_UNDONE;
}
