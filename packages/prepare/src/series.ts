// Decides what the order of the rows means, and makes a series fit to analyse: no filled cells, and returns in place
// of prices.

import { counted, gather, InputError, listed, type Notice, present, sequence } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { countDistinct, namesOf, rowsWhere } from "@causeflow/read";
import { isPositive, toChanges } from "./changes.js";
import { withoutFilled } from "./filled.js";
import { type Frame, filterRows, type KindedColumn, takeRows, withoutEmptyRows } from "./frame.js";
import { atSharedFrequency, withHeld } from "./frequencies.js";
import { FEW_VALUES } from "./kinds.js";
import { type Layout, refuseRepeatedTime } from "./layout.js";
import { autocorrelation, isKey, Noises } from "./noises.js";
import type { ColumnTransform, PrepareSettings, TableTransform } from "./options.js";
import { pricesAmong } from "./prices.js";
import { continues, isSteady, stepsOf, timelineOf } from "./steps.js";
import { bySubjectAndTime } from "./subjects.js";
import { needsTimeOrder, orderOf, tableTransform } from "./transforms.js";
import { undatedWalks, wanders } from "./wandering.js";

/** Even a short walk keeps this much autocorrelation, given the keys. */
const WALK_LIKENESS = 0.4;

type Settings = Pick<PrepareSettings, "transform" | "lags" | "condition">;

/** The columns that a transform of the whole table may change. */
function openColumns({ columns }: Frame): KindedColumn[] {
  return columns.filter(
    ({ kind, type, fixed, transform, values }) =>
      kind === "continuous" &&
      type === "number" &&
      !fixed &&
      (transform ?? "auto") === "auto" &&
      countDistinct(values, FEW_VALUES + 1) > FEW_VALUES,
  );
}

/** The columns that wander for another reason than that the rows are sorted, or come by category. */
function walksIn(frame: Frame, least: number): KindedColumn[] {
  const walks = undatedWalks(openColumns(frame), least);
  if (walks.length === 0) return [];
  // Walks pass for causes of each other, so only the keys are given.
  const keys = frame.columns.filter((column) => !walks.includes(column) && isKey(column));
  const noises = new Noises(keys);
  const left = walks.filter((walk) => autocorrelation(noises.of(walk), 1) > WALK_LIKENESS);
  return left.length >= least ? left : [];
}

/** Whether rows that share dates hold levels that wander, which their means on each date then do too. */
function holdsLevels(sorted: Frame, clock: Float64Array): boolean {
  const times = gather(clock, sorted.sourceRows);
  const starts = rowsWhere(times.length, (row) => times[row] !== times[row - 1] && !Number.isNaN(times[row]));
  const firsts = takeRows(sorted, starts);
  const columns = sorted.columns.map((column, place) => {
    if (column.kind === "categorical") return firsts.columns[place];
    const values = Float64Array.from(starts, (start, at) =>
      mean(present(column.values.subarray(start, starts[at + 1]))),
    );
    return { ...column, values };
  });
  return walksIn({ ...firsts, columns }, 1).length > 0;
}

function refuseUndatedWalks(frame: Frame): void {
  const walks = walksIn(frame, 2);
  if (walks.length === 0) return;
  throw new InputError(
    `Columns ${listed(namesOf(walks))} wander like random walks, and such levels look linked even when they are not. ` +
      "No column of dates gives their order. If the rows run from oldest to newest, pass --transform auto-returns; " +
      "to analyse the levels as they are, pass --transform none.",
  );
}

function inSeriesOrder(frame: Frame, layout: Layout): Frame {
  const { times, subjects } = timelineOf(frame, layout);
  const order = bySubjectAndTime(sequence(times.length), times, subjects);
  return order.every((row, at) => row === at) ? frame : takeRows(frame, order);
}

/** Each column's change: the one that was asked for, or else returns for a price. Other levels stay. */
function changesFor(frame: Frame, overall: TableTransform, prices: ReadonlySet<string>): Map<string, ColumnTransform> {
  const changes = new Map<string, ColumnTransform>();
  const asked = (column: KindedColumn, kind: ColumnTransform): void => {
    const plain = kind === "returns" ? "differences" : kind === "return-differences" ? "second-differences" : kind;
    changes.set(column.name, isPositive(column.values) ? kind : plain);
  };
  for (const column of frame.columns.filter(({ name }) => prices.has(name))) {
    const isAuto = overall.startsWith("auto") || column.transform === "auto";
    if (isAuto || overall === "log") changes.set(column.name, column.applied ? "differences" : "returns");
  }
  if (overall === "returns" || overall === "differences") {
    for (const column of openColumns(frame)) if (!column.transform) asked(column, overall);
  }
  for (const column of frame.columns)
    if (column.transform && orderOf(column.transform) > 0) asked(column, column.transform as ColumnTransform);
  return changes;
}

function asSeries(sorted: Frame, layout: Layout, settings: Settings, notices: Notice[]): Frame {
  const { clock } = layout;
  const dated = filterRows(sorted, (row) => !Number.isNaN(clock?.values[sorted.sourceRows[row]]));
  const timeline = timelineOf(dated, layout);
  const starts = rowsWhere(timeline.times.length, (row) => !continues(timeline, row));
  const isRegular = isSteady(timeline);
  // Scattered dates may be birthdays, which sort the ages without making them a walk.
  const open = openColumns(dated);
  const wandering =
    isRegular || layout.subjects ? open.filter(({ values }) => wanders(values, starts)) : undatedWalks(open, 1);
  const overall = tableTransform(settings);
  const walks = new Set(namesOf(wandering));
  const changed = [...changesFor(dated, overall, new Set()).keys()];
  if (!isRegular && !layout.subjects && changed.length + walks.size === 0 && !needsTimeOrder(settings)) return sorted;
  const lost = sorted.sourceRows.length - dated.sourceRows.length;
  if (lost > 0)
    notices.push({
      code: "dropped-rows",
      message: `Left out ${counted(lost, "row")} with no date.`,
      columns: [...(clock?.parts ?? [])],
    });
  let [filled, frame] = [dated, dated];
  if (overall !== "none" || changed.length > 0) {
    const levels = new Set([...changed, ...walks]);
    frame = withoutEmptyRows(withoutFilled(frame, levels, timeline, notices));
    filled = frame;
    frame = atSharedFrequency(frame, levels, timelineOf(frame, layout), notices);
    frame = withHeld(frame, timelineOf(frame, layout), notices);
  }
  // Zeros that were filled in must not rule out log returns, nor the frequency of other columns count.
  const candidates = filled.columns.filter(({ name }) => walks.has(name));
  const prices = pricesAmong(candidates, openColumns(filled), timelineOf(filled, layout));
  const changes = changesFor(filled, overall, new Set(namesOf(prices)));
  return toChanges({ ...frame, steps: stepsOf(timelineOf(frame, layout)) }, changes, notices);
}

/** The frame in series order and with its `steps`, if its rows are a series. */
export function toSeries(frame: Frame, layout: Layout, settings: Settings, notices: Notice[]): Frame {
  const { clock, subjects } = layout;
  const needsOrder = needsTimeOrder(settings) || frame.columns.some(({ transform }) => orderOf(transform) > 0);
  const looksForWalks = tableTransform(settings) === "auto" && settings.condition === undefined;
  if (!clock && !subjects && !needsOrder) {
    if (looksForWalks) refuseUndatedWalks(frame);
    return frame;
  }
  if (!clock) {
    const message = `There is no column of dates, so ${subjects ? "each subject's" : "the"} rows are taken to run from oldest to newest.`;
    notices.push({ code: "row-order", message, columns: [] });
  }
  const sorted = inSeriesOrder(frame, layout);
  if (!clock || layout.isOneRowATime) return asSeries(sorted, layout, settings, notices);
  // Rows that share dates are ordinary samples, unless they hold levels or the settings need one row a date.
  if (needsOrder || (looksForWalks && holdsLevels(sorted, clock.values)))
    refuseRepeatedTime(layout, "Returns and lags need");
  return sorted;
}
