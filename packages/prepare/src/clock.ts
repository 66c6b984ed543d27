// Finds what puts the rows in time order: dates, years with months, or a count of steps.

import type { Column } from "@causeflow/read";
import { allDistinct, allPresent, countDistinct, countPresent, timesOfDay } from "@causeflow/read";
import { byName } from "./frame.js";
import { isCounter } from "./identifiers.js";

/** A column with more gaps than this dates some events, not the rows. */
const MIN_DATED_SHARE = 0.9;
const HOUR = 3_600_000;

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

/** Years, with whichever of quarter, month, day and hour stand beside them. */
function calendarOf(columns: readonly Column[]): Clock | undefined {
  const year = partOf(columns, YEAR_NAME, 1500, 2299);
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

/** What might serve as the rows' clock, the likeliest first. Of several dates, that is the one that tells most apart. */
export function clocksIn(columns: readonly Column[]): Clock[] {
  const alone = (column: Column): Clock => ({ ...column, parts: [column.name] });
  const [dates] = columns
    .filter((column) => column.type === "date" && datesRows(column))
    .map((column) => ({ column, times: countDistinct(column.values) }))
    .sort((a, b) => b.times - a.times || byName(a.column, b.column))
    .map(({ column }) => alone(column));
  if (dates) return [...new Set([withTimeOfDay(dates, columns), dates])];
  const steps = columns
    .filter(
      ({ name, type, values }) => type === "number" && STEP_NAME.test(name) && allPresent(values, Number.isInteger),
    )
    .filter(({ values }) => isCounter(values) || !allDistinct(values))
    .sort(byName)
    .map((column) => ({ ...alone(column), isGuess: true }));
  return [calendarOf(columns) ?? [], steps].flat().filter(datesRows);
}
