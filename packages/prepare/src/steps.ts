// Which rows of a series follow each other.

import { gather, sequence } from "@causeflow/core";
import { quantile } from "@causeflow/numerics";
import type { Frame } from "./frame.js";
import type { Layout } from "./layout.js";

export const DAY = 86_400_000;
/** Months differ in length by a tenth, and their last trading days by a little more. */
const GAP_TOLERANCE = 0.2;
/** In usual steps. Easter closes a market for five days; anything longer breaks the series. */
const LONGEST_STEP = 5.5;
/** Where this share of the gaps are usual, a longer one means that rows are absent. */
const REGULAR_SHARE = 0.9;
/** Of the gaps between working days, over this share are one day. */
const WORKING_SHARE = 0.7;
/** Further than any lag reaches. */
const BREAK = 1001;

/** The times of rows in series order, and in a panel their subjects. */
export interface Timeline {
  times: Float64Array;
  subjects?: Float64Array;
  isDate: boolean;
}

/** Whether a row has the subject of the one before. */
export function continues({ subjects }: Timeline, row: number): boolean {
  return row > 0 && (!subjects || subjects[row] === subjects[row - 1]);
}

/** The median of some gaps, the share of them that are near it, and their upper quartile. */
export function rhythmOf(gaps: Float64Array): { usual: number; share: number; long: number } {
  const sorted = gaps.toSorted();
  const usual = quantile(sorted, 0.5);
  const near = sorted.filter((gap) => Math.abs(gap - usual) <= GAP_TOLERANCE * usual).length;
  return { usual, share: near / gaps.length, long: quantile(sorted, 0.75) };
}

export function gapsOf(timeline: Timeline): Float64Array {
  const { times } = timeline;
  return times.map((time, row) => time - times[row - 1]).filter((_, row) => continues(timeline, row));
}

/** Whether rows come at steady intervals, as a series' do and birthdays do not. */
export function isSteady(timeline: Timeline): boolean {
  return rhythmOf(gapsOf(timeline)).share > 0.5;
}

/** Whole numbers that rise by 1 from a row to the next, by more where rows are absent, and by over 1,000 at a break. */
export function stepsOf(timeline: Timeline): Float64Array {
  const { times, isDate } = timeline;
  const { usual, share, long } = rhythmOf(gapsOf(timeline));
  // Days that are absent are weekends and holidays, on which nothing happened.
  const isRegular = share >= REGULAR_SHARE && !(isDate && Math.round(usual / DAY) === 1);
  const longest = LONGEST_STEP * (share > 0.5 ? usual : long);
  const steps = new Float64Array(times.length);
  for (let row = 1; row < times.length; row++) {
    const gap = times[row] - times[row - 1];
    const length = isRegular ? Math.max(1, Math.round(gap / usual)) : 1;
    steps[row] = steps[row - 1] + (continues(timeline, row) && gap <= longest ? length : BREAK);
  }
  return steps;
}

/** The time since the row before, in usual steps, where that varies in a way that `stepsOf` does not count. */
export function spansOf(timeline: Timeline): Float64Array | undefined {
  const { times, isDate } = timeline;
  const { usual, share } = rhythmOf(gapsOf(timeline));
  if (!(share < REGULAR_SHARE) || (isDate && usual === DAY && share >= WORKING_SHARE)) return undefined;
  return times.map((time, row) => (continues(timeline, row) ? (time - times[row - 1]) / usual : 1));
}

/** For each row, the row that lies `lag` steps before it, or -1. */
export function rowsBefore(steps: Float64Array, lag: number): Int32Array {
  const before = new Int32Array(steps.length);
  for (let row = 0, earlier = 0; row < steps.length; row++) {
    while (steps[earlier] < steps[row] - lag) earlier++;
    before[row] = steps[earlier] === steps[row] - lag ? earlier : -1;
  }
  return before;
}

export function timelineOf({ sourceRows }: Frame, { clock, subjects }: Layout): Timeline {
  return {
    times: clock ? gather(clock.values, sourceRows) : Float64Array.from(sequence(sourceRows.length)),
    subjects: subjects && gather(subjects.values, sourceRows),
    isDate: clock?.type === "date",
  };
}
