// Trends and calendar patterns, as columns to regress on.

import { indicatorColumns, present } from "@causeflow/core";
import { fitSpline, quantile } from "@causeflow/numerics";
import { isFixedWithin } from "@causeflow/regression";

const CYCLES = ["trend", "daily", "weekly", "monthly", "yearly", "span"] as const;
export type Cycle = (typeof CYCLES)[number];

export interface Pattern {
  cycle: Cycle;
  columns: Float32Array[];
}

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const YEAR = 365.25 * DAY;
/** Each cycle's length, and how many harmonics its coarse and its fine form have. */
const WAVES = {
  daily: { length: DAY, harmonics: [1, 4] },
  weekly: { length: 7 * DAY, harmonics: [] },
  monthly: { length: YEAR / 12, harmonics: [1, 3] },
  yearly: { length: YEAR, harmonics: [1, 3, 12] },
};
/** With fewer turns than this, a cycle cannot be told from a trend. */
const LEAST_TURNS = 1.5;
/** A trend is a line, or a broken line of this many pieces. */
const TREND_PIECES = [1, 4, 16];
const ROWS_PER_COLUMN = 4;
const SPAN_CURVES = 3;
/** A bent trend would pass for memory if its pieces were shorter than this. */
const ROWS_PER_PIECE = 20;

function distinctTimes(time: Float64Array): Float64Array {
  return Float64Array.from(new Set(present(time))).sort();
}

/** Whether these are dates. Years and numbered steps are far smaller than milliseconds since 1970. */
export function areDates(time: Float64Array): boolean {
  const [first, last] = [time.reduce((a, b) => Math.min(a, b)), time.reduce((a, b) => Math.max(a, b))];
  return Math.max(-first, last) > 100 * DAY || (last - first) / time.length >= 1000;
}

/** The hour of the day, the day of the week or of the month, or the month of the year. */
export function slotsOf(time: Float64Array, cycle: keyof typeof WAVES): Float64Array {
  return time.map((moment) => {
    const date = new Date(moment);
    if (cycle === "daily") return date.getUTCHours();
    return cycle === "weekly" ? date.getUTCDay() : cycle === "monthly" ? date.getUTCDate() : date.getUTCMonth();
  });
}

/** How far through its cycle each moment is. */
function phasesOf(time: Float64Array, cycle: keyof typeof WAVES): Float64Array {
  if (cycle !== "monthly") return time.map((moment) => moment / WAVES[cycle].length);
  return time.map((moment) => {
    const date = new Date(moment);
    const [start, end] = [0, 1].map((ahead) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + ahead));
    return (moment - start) / (end - start);
  });
}

function waves(phases: Float64Array, harmonics: number): Float32Array[] {
  return Array.from({ length: 2 * harmonics }, (_, at) => {
    const [turns, shift] = [1 + (at >> 1), (at % 2) / 4];
    return new Float32Array(phases.map((phase) => Math.sin(2 * Math.PI * (turns * phase + shift))));
  });
}

/** Tent functions at quantiles of the times, which with a constant span the broken lines. */
function tents(time: Float64Array, sorted: Float64Array, pieces: number): Float32Array[] {
  const knots = Array.from({ length: pieces + 1 }, (_, at) => quantile(sorted, at / pieces));
  return knots.slice(1).map((peak, at) => {
    const [low, high = Number.POSITIVE_INFINITY] = [knots[at], knots[at + 2]];
    const height = (moment: number): number =>
      moment <= peak ? (moment - low) / (peak - low) : 1 - (moment - peak) / (high - peak);
    return new Float32Array(time.map((moment) => Math.max(0, height(moment))));
  });
}

/** The trends, and each cycle that the times are dense and long enough to show, from coarse to fine. */
export function patternsOf(time: Float64Array, dated: boolean): Pattern[] {
  const sorted = distinctTimes(time);
  if (sorted.length < 2) return [];
  const patterns = TREND_PIECES.filter(
    (pieces) => pieces === 1 || (pieces < sorted.length && pieces * ROWS_PER_PIECE <= time.length),
  ).map((pieces): Pattern => ({ cycle: "trend", columns: tents(time, sorted, pieces) }));
  const gaps = sorted.subarray(1).map((moment, at) => moment - sorted[at]);
  const [gap, span] = [quantile(gaps.sort(), 0.5), sorted[sorted.length - 1] - sorted[0]];
  for (const cycle of dated ? (Object.keys(WAVES) as (keyof typeof WAVES)[]) : []) {
    const { length, harmonics } = WAVES[cycle];
    if (2 * gap > 1.01 * length || span < LEAST_TURNS * length) continue;
    const phases = phasesOf(time, cycle);
    for (const count of harmonics)
      if (2 * count * gap < length) patterns.push({ cycle, columns: waves(phases, count) });
    patterns.push({ cycle, columns: indicatorColumns(slotsOf(time, cycle), 31) });
  }
  return patterns.filter(({ columns }) => columns.length > 0 && columns.length * ROWS_PER_COLUMN <= time.length);
}

/** Smooth functions of each step's length. */
export function spanPattern(span: Float64Array): Pattern {
  return {
    cycle: "span",
    columns: fitSpline(span.map(Math.log), SPAN_CURVES).columns.map((curve) => new Float32Array(curve)),
  };
}

/** A year or an age rises in stairs, and a counter along a line. A price index that only rises does neither. */
function countsTime(values: Float64Array, time: Float64Array, order: Int32Array): boolean {
  const rows = order.filter((row) => !Number.isNaN(values[row]));
  const [first, last] = [rows[0], rows[rows.length - 1]];
  const rise = values[last] - values[first];
  let [flat, moments, straight] = [0, 1, true];
  for (let at = 1; at < rows.length; at++) {
    const change = values[rows[at]] - values[rows[at - 1]];
    if (change * rise < 0 || (rise === 0 && change !== 0)) return false;
    if (time[rows[at]] === time[rows[at - 1]]) {
      if (change !== 0) return false;
      continue;
    }
    moments++;
    if (change === 0) flat++;
    const onLine = (time[rows[at]] - time[first]) / (time[last] - time[first]);
    straight &&= Math.abs((values[rows[at]] - values[first]) / rise - onLine) < 0.002;
  }
  return straight || 2 * flat >= moments;
}

/** Tells the columns that only restate the date, such as a year, a weekday or a weekend flag. */
export function clockTeller(time: Float64Array, dated: boolean, order: Int32Array): (values: Float64Array) => boolean {
  const slots = dated ? (Object.keys(WAVES) as (keyof typeof WAVES)[]).map((cycle) => slotsOf(time, cycle)) : [];
  return (values) => countsTime(values, time, order) || slots.some((groups) => isFixedWithin(values, groups));
}
