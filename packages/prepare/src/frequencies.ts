// Series of mixed frequencies. The finer keep their rows, and a coarser one holds its value through each of its periods.

import { counted, listed, MIN_ROWS, type Notice, noticeAbout, present } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { countDistinct, namesOf, rowsWhere } from "@causeflow/read";
import type { Frame, KindedColumn } from "./frame.js";
import { variablesOf } from "./frame.js";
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

function frequenciesOf(frame: Frame, timeline: Timeline): Frequency[] {
  return frame.columns
    .filter(({ kind, type, role }) => kind === "continuous" && type === "number" && role !== "condition")
    .flatMap((column) => frequencyOf(column, timeline))
    .sort((a, b) => a.gap - b.gap || a.anchor - b.anchor);
}

const monthsIn = (gap: number, { isDate }: Timeline): number =>
  isDate && gap > 0.9 * MONTH ? Math.round(gap / MONTH) : 0;

/** The first row of each period. */
function periodsOf({ gap, anchor, isCarried }: Frequency, timeline: Timeline): Int32Array {
  const months = monthsIn(gap, timeline);
  const periods = timeline.times.map((time) => {
    // A value that is carried forward opens its period, and a lone one closes it.
    if (months === 0) return (isCarried ? Math.floor : Math.ceil)((time - anchor) / gap);
    const date = new Date(time);
    return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / months);
  });
  return rowsWhere(periods.length, (row) => !continues(timeline, row) || periods[row] !== periods[row - 1]);
}

/**
 * A lone fine column has nothing to be linked with at its own frequency, so the rows are then brought to the next: a
 * level takes its last value in each period, and any other column its mean.
 */
export function atSharedFrequency(
  frame: Frame,
  levels: ReadonlySet<string>,
  timeline: Timeline,
  notices: Notice[],
): Frame {
  const found = frequenciesOf(frame, timeline);
  const coarse = found.filter(({ column }) => !column.role);
  const fine = variablesOf(frame).length - coarse.length;
  const shared = fine < 2 ? (coarse[1 - fine] ?? coarse[0]) : undefined;
  if (!shared) return frame;
  const starts = periodsOf(shared, timeline);
  const columns = frame.columns.map((column) => {
    const isAveraged = column.kind === "continuous" && !levels.has(column.name);
    const values = Float64Array.from(starts, (start, at) => {
      const cells = present(column.values.subarray(start, starts[at + 1]));
      return isAveraged ? mean(cells) : cells[cells.length - 1];
    });
    return { ...column, values };
  });
  const { gap } = shared;
  const names = namesOf(found.filter((own) => Math.abs(own.gap - gap) < 0.2 * gap).map(({ column }) => column));
  const period = PERIOD_NAMES[monthsIn(gap, timeline)] ?? (timeline.isDate && gap === 7 * DAY ? "week" : "period");
  const message = `The rows were brought to ${counted(starts.length, period)}, the frequency of ${listed(names)}, since no two columns are finer: a level takes its last value in each, and any other column its mean.`;
  notices.push({ code: "frequency", message, columns: names });
  return { columns, sourceRows: starts.map((start) => frame.sourceRows[start]) };
}

/** Marks the coarser columns as `held`, and gives every row of a period its value where only one had it. */
export function withHeld(frame: Frame, timeline: Timeline, notices: Notice[]): Frame {
  const held = new Map(
    frequenciesOf(frame, timeline).map((frequency): [KindedColumn, KindedColumn] => {
      const { column, isCarried } = frequency;
      const values = column.values.slice();
      const starts = isCarried ? [] : periodsOf(frequency, timeline);
      for (const [at, start] of starts.entries()) {
        const cells = values.subarray(start, starts[at + 1]);
        cells.fill(present(cells).at(-1) ?? Number.NaN);
      }
      return [column, { ...column, values, held: true }];
    }),
  );
  const lead = "Coarser than the other columns, so each value stands for every row of its period";
  notices.push(...noticeAbout("frequency", lead, namesOf([...held.keys()])));
  return { ...frame, columns: frame.columns.map((column) => held.get(column) ?? column) };
}
