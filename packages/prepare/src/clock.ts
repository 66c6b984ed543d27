// Finds what puts the rows in time order: dates, years with months, or a count of steps.

import { present } from "@causeflow/core";
import type { Column } from "@causeflow/read";
import { allDistinct, allPresent, countDistinct, countPresent, tally, timesOfDay } from "@causeflow/read";
import { byName } from "./frame.js";
import { isCounter } from "./identifiers.js";

/** A column with more gaps than this dates some events, not the rows. */
const MIN_DATED_SHARE = 0.9;
const HOUR = 3_600_000;
/** Years that begin under this are of the present century. */
const LAST_SHORT_YEAR = 30;

const YEAR_NAME = /^(year|yr|yyyy|fyear|date|jahr|année|año)$/i;
const STEP_NAME = /^(t|time|timestamp|timepoint|date|day|week|month|quarter|period|step|wave|visit)$/i;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/** Milliseconds since 1970 if its type is "date", and otherwise a count of steps. */
export interface Clock extends Column {
  /** The columns that it was made from. */
  readonly parts: readonly string[];
  /** True for numbers, which are a clock only if they tell the rows of each series apart, and else are variables. */
  readonly isGuess?: boolean;
}

/** The column of that name as whole numbers from `least` to `most`, if it is such. */
function partOf(columns: readonly Column[], pattern: RegExp, least: number, most: number): Column | undefined {
  const column = columns.find(({ name }) => pattern.test(name));
  if (!column) return undefined;
  const numbers = column.levels?.map((level) => {
    const month = MONTHS.indexOf(level.slice(0, 3).toLowerCase());
    return month >= 0 ? month + 1 : Number(level.replace(/^[qm]/i, ""));
  });
  if (numbers?.some(Number.isNaN)) return undefined;
  const values = numbers ? column.values.map((code) => numbers[code]) : column.values;
  const fits = allPresent(values, (value) => Number.isInteger(value) && value >= least && value <= most);
  return fits ? { ...column, values } : undefined;
}

/** Years that were written with two digits. They begin after the longest stretch of the century that none lies in. */
function shortYears(columns: readonly Column[]): Column | undefined {
  const year = partOf(
    columns.filter(({ name }) => !STEP_NAME.test(name)),
    YEAR_NAME,
    0,
    99,
  );
  if (!year) return undefined;
  const years = [...new Set(present(year.values))].sort((a, b) => a - b);
  const gaps = years.map((own, at) => own - (years[at - 1] ?? years[years.length - 1] - 100));
  const first = years[gaps.indexOf(Math.max(...gaps))];
  const century = first < LAST_SHORT_YEAR ? 2000 : 1900;
  return { ...year, values: year.values.map((own) => century + own + (own < first ? 100 : 0)) };
}

/** Years, with whichever of quarter, month, day and hour stand beside them. */
function calendarOf(columns: readonly Column[]): Clock | undefined {
  const year = partOf(columns, YEAR_NAME, 1500, 2299) ?? shortYears(columns);
  if (!year) return undefined;
  const month = partOf(columns, /^(month|mon|mo|mm|monat|mois|mes|period)$/i, 1, 12);
  const quarter = month ? undefined : partOf(columns, /^(quarter|qtr|q)$/i, 1, 4);
  const day = month && partOf(columns, /^(day|dd|tag|jour|día)$/i, 1, 31);
  const hour = day && partOf(columns, /^(hour|hr|hh)$/i, 0, 24);
  const isQuarterly = columns.some(({ name, levels }) => name === month?.name && /^q/i.test(levels?.[0] ?? ""));
  const monthOf = (row: number): number =>
    (((month ?? quarter)?.values[row] ?? 1) - 1) * (quarter || isQuarterly ? 3 : 1);
  const values = year.values.map((value, row) =>
    Date.UTC(value, monthOf(row), day?.values[row] ?? 1, hour?.values[row] ?? 0),
  );
  const parts = [year, month, quarter, day, hour].flatMap((part) => part?.name ?? []);
  return { name: year.name, type: "date", values, parts, isGuess: true };
}

/** Dates together with the column of hours or times of day that tells apart the rows of one date. */
function withTimeOfDay(dates: Clock, columns: readonly Column[]): Clock {
  if (allDistinct(dates.values)) return dates;
  const hours = columns.find(timesOfDay) ?? partOf(columns, /^(hour|hr|hh)$/i, 0, 24);
  if (!hours) return dates;
  const offsets = timesOfDay(hours) ?? hours.values.map((hour) => hour * HOUR);
  const values = dates.values.map((day, row) => day + offsets[row]);
  if (countPresent(values) < countPresent(dates.values)) return dates;
  return { ...dates, values, parts: [dates.name, hours.name], isGuess: true };
}

function datesRows({ values }: Column): boolean {
  return countPresent(values) >= MIN_DATED_SHARE * values.length && countDistinct(values, 2) > 1;
}

/** Whether a column takes a few values that the subjects share, and rises from each of a subject's rows to the next. */
function isSchedule({ values }: Column, subjects: Column): boolean {
  const [latest, rows] = [new Map<number, number>(), tally(subjects.values)];
  const rises = values.every((time, row) => {
    const before = latest.get(subjects.values[row]) ?? Number.NEGATIVE_INFINITY;
    latest.set(subjects.values[row], time);
    return time > before;
  });
  return rises && rows.size > 2 && countDistinct(values) <= (2 * values.length) / rows.size;
}

/** What might serve as the rows' clock, the likeliest first. Of several dates, that is the one that tells most apart. */
export function clocksIn(columns: readonly Column[], subjects?: Column): Clock[] {
  const alone = (column: Column): Clock => ({ ...column, parts: [column.name] });
  const [dates] = columns
    .filter((column) => column.type === "date" && datesRows(column))
    .map((column) => ({ column, times: countDistinct(column.values) }))
    .sort((a, b) => b.times - a.times || byName(a.column, b.column))
    .map(({ column }) => alone(column));
  if (dates) return [...new Set([withTimeOfDay(dates, columns), dates])];
  const countsSteps = ({ name, values }: Column): boolean =>
    STEP_NAME.test(name) && (isCounter(values) || !allDistinct(values));
  const steps = columns
    .filter((column) => column.type === "number" && (countsSteps(column) || (subjects && isSchedule(column, subjects))))
    .sort(byName)
    .map((column) => ({ ...alone(column), isGuess: true }));
  return [calendarOf(columns) ?? [], steps].flat().filter(datesRows);
}
