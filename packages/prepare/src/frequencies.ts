// Brings series of mixed frequencies to the coarsest, so that each row covers the same time in every column.
import { counted, listed, MIN_ROWS, type Notice } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { countDistinct, namesOf, present, rowsWhere } from "@causeflow/read";
import type { Frame, KindedColumn } from "./frame.js";
import { continues, DAY, rhythmOf, type Timeline } from "./steps.js";

/** Cells that are missing at random never leave this share of equal gaps. */
const MIN_STEADY_SHARE = 0.7;
const MONTH = 30.44 * DAY;
const PERIOD_NAMES: Record<number, string> = { 1: "month", 3: "quarter", 12: "year" };

interface Frequency {
  column: KindedColumn;
  gap: number;
  /** The time of one of its values. */
  anchor: number;
  /** True if each value is repeated until the next. */
  isCarried: boolean;
}

/** A column's own frequency, if it has a new value only every few rows, and steadily so. */
function frequencyOf(column: KindedColumn, timeline: Timeline): Frequency[] {
  const { values } = column;
  const { times, subjects } = timeline;
  let [cells, news] = [0, 0];
  const isNew = (row: number): boolean => !Number.isNaN(values[row]) && values[row] !== values[row - 1];
  for (let row = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row])) cells++;
    if (isNew(row)) news++;
  }
  if (news <= MIN_ROWS || news > MIN_STEADY_SHARE * values.length) return [];
  const rows = rowsWhere(values.length, isNew);
  const later = rowsWhere(rows.length, (at) => at > 0 && subjects?.[rows[at]] === subjects?.[rows[at - 1]]);
  const across = (of: ArrayLike<number>): Float64Array => Float64Array.from(later, (at) => of[at] - of[at - 1]);
  const { usual: gap, share } = rhythmOf(across(Float64Array.from(rows, (row) => times[row])));
  if (!(rhythmOf(across(rows)).usual >= 2 && share >= MIN_STEADY_SHARE)) return [];
  // The month's number, the year or an age also changes steadily, and measures nothing anew.
  const changes = across(Float64Array.from(rows, (row) => values[row]));
  const isCarried = cells > news;
  if (isCarried && countDistinct(changes, 4) < 4) return [];
  return [{ column, gap, anchor: times[rows[1]], isCarried }];
}

/** The frame with one row for each period of its coarsest column: a level's last value, and any other's mean. */
export function atCoarsest(frame: Frame, levels: ReadonlySet<string>, timeline: Timeline, notices: Notice[]): Frame {
  const found = frame.columns
    .filter(({ kind, type, role }) => kind === "continuous" && type === "number" && role !== "condition")
    .flatMap((column) => frequencyOf(column, timeline))
    .sort((a, b) => b.gap - a.gap || a.anchor - b.anchor);
  if (found.length === 0) return frame;
  const [{ gap, anchor, isCarried }] = found;
  const months = timeline.isDate && gap > 0.9 * MONTH ? Math.round(gap / MONTH) : 0;
  const periods = timeline.times.map((time) => {
    // A value that is carried forward opens its period, and a lone one closes it.
    if (months === 0) return (isCarried ? Math.floor : Math.ceil)((time - anchor) / gap);
    const date = new Date(time);
    return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / months);
  });
  const starts = rowsWhere(periods.length, (row) => !continues(timeline, row) || periods[row] !== periods[row - 1]);
  const columns = frame.columns.map((column) => {
    const isAveraged = column.kind === "continuous" && !levels.has(column.name);
    const values = Float64Array.from(starts, (start, at) => {
      const cells = present(column.values.subarray(start, starts[at + 1]));
      return isAveraged ? mean(cells) : cells[cells.length - 1];
    });
    return { ...column, values };
  });
  const coarse = namesOf(found.filter((own) => own.gap > 0.8 * gap).map(({ column }) => column));
  const period = PERIOD_NAMES[months] ?? (timeline.isDate && gap === 7 * DAY ? "week" : "period");
  const message = `The rows were brought to ${counted(starts.length, period)}, the frequency of ${listed(coarse)}: a level takes its last value in each, and any other column its mean. Leave those out with --exclude to keep the finer rows.`;
  notices.push({ code: "frequency", message, columns: coarse });
  return { columns, sourceRows: starts.map((start) => frame.sourceRows[start]) };
}
