import { present, quoted } from "@causeflow/core";
import { sortOrder } from "@causeflow/numerics";
import type { Column } from "../table.js";
import { allDistinct, allPresent, countPresent, isMonotone } from "../vectors.js";
import type { DateOrder, Locate } from "./cell.js";
import { DATE_ORDERS, isDate, parseDate } from "./dates.js";

const DAY = 86_400_000;
/** Spreadsheets count days from 30 December 1899. */
const SERIAL_OF_1970 = 25_569;
/** Enough texts to tell whether a column is mostly dates. */
const PROBED_LEVELS = 50;
/** Below this many rows, six-digit measurements could all end in 01 to 12 by chance. */
const MIN_UNNAMED_DATES = 12;

const LOCAL_MIDNIGHT = /[T ]00:00(:00(\.0+)?)? ?[+-]\d\d:?\d\d$/;
const DATE_NAME = /(^|[^a-z])(date|datetime|timestamp|datum|fecha)$|^date[^a-z]|^(caldt|datadate|yyyymm(dd)?)$/i;
const TIME_NAME = /(^|[^a-z])(time|month|period|day|dt|ts)$/i;

function sameOrder(first: Float64Array, second: Float64Array): boolean {
  const order = sortOrder(present(second));
  return sortOrder(present(first)).every((row, position) => row === order[position]);
}

function span(times: Float64Array): number {
  const sorted = present(times).sort();
  return sorted[sorted.length - 1] - sorted[0];
}

/** Only the order of the rows matters, so readings that agree on it are as good as each other. */
function settle(readings: Float64Array[]): Float64Array | undefined {
  const sorted = readings.filter(isMonotone);
  const plausible = sorted.length > 0 ? sorted : readings;
  return plausible.every((times) => sameOrder(times, plausible[0])) ? plausible[0] : undefined;
}

/** The readings of a text column that make the most of its cells dates. */
function bestReadings({ values, levels = [] }: Column, dateOrder?: DateOrder): Float64Array[] {
  const isAmbiguous = levels.some((level) => /^\d\d?[-/.] ?\d\d?[-/.]/.test(level));
  const orders = dateOrder ? [dateOrder] : DATE_ORDERS.slice(0, isAmbiguous ? undefined : 1);
  // Midnight in an exchange's own zone names a day, which in UTC might be the one before.
  const areDays = levels.every((level) => LOCAL_MIDNIGHT.test(level));
  const spellings = areDays ? levels.map((level) => level.replace(LOCAL_MIDNIGHT, "")) : levels;
  const readings = orders.map((order) => {
    const times = spellings.map((level) => parseDate(level, order));
    return values.map((code) => times[code] ?? Number.NaN);
  });
  const most = Math.max(...readings.map(countPresent));
  // Day and year can always swap in 05/01/21; the right reading is not the one that spreads days over decades.
  const [mdy, dmy, ymd] = readings.map((times) => (countPresent(times) === most ? times : undefined));
  const usual = [mdy, dmy].filter((times) => times !== undefined);
  return ymd && usual.every((times) => span(ymd) < span(times)) ? [ymd, ...usual] : usual;
}

/** A text column as dates, if most of it is. */
export function datesFromText(column: Column, locate: Locate, dateOrder?: DateOrder): Column | undefined {
  const { name, values: codes, levels = [] } = column;
  const probed = levels.slice(0, PROBED_LEVELS);
  if (2 * probed.filter(isDate).length <= probed.length) return undefined;
  const readings = bestReadings(column, dateOrder);
  const values = settle(readings);
  const dates: Column = { name, type: "date", values: values ?? readings[0] };
  const stray = codes.findIndex((code, row) => !Number.isNaN(code) && Number.isNaN(dates.values[row]));
  if (stray >= 0) {
    const fault = `Column ${quoted(name)} holds dates, but ${locate(stray)} has ${quoted(levels[codes[stray]])}. Correct it, or read the column as text with --text.`;
    return { ...dates, fault };
  }
  if (values) return dates;
  const fault = `The dates in column ${quoted(name)}, such as ${quoted(levels[0])}, can be read in more than one order. Pass --date-order dmy, mdy or ymd.`;
  return { ...dates, fault };
}

function compactDates(values: Float64Array): Float64Array | undefined {
  const timeOf = (value: number): number => (Number.isInteger(value) ? parseDate(`${value}`, "ymd") : Number.NaN);
  return allPresent(values, (value) => !Number.isNaN(timeOf(value))) ? values.map(timeOf) : undefined;
}

function timesFromNumbers(name: string, values: Float64Array): Float64Array | undefined {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2");
  const isNamed = DATE_NAME.test(words) || TIME_NAME.test(words);
  const compact = compactDates(values);
  if (compact && (isNamed || (countPresent(values) >= MIN_UNNAMED_DATES && allDistinct(values)))) return compact;
  if (!isNamed) return undefined;
  const within = (low: number, high: number): boolean => allPresent(values, (value) => value >= low && value < high);
  // Unix time from 1973 to 2096, in seconds or milliseconds.
  if (within(1e8, 4e9)) return values.map((seconds) => 1000 * seconds);
  if (within(1e11, 4e12)) return values;
  // Serial days from 1913 to 2119.
  if (DATE_NAME.test(words) && within(5e3, 8e4)) return values.map((serial) => (serial - SERIAL_OF_1970) * DAY);
  return undefined;
}

/** A numeric column as dates, if it spells them: 192607, 20240131, Unix time or a spreadsheet's serial days. */
export function datesFromNumbers(name: string, values: Float64Array): Column | undefined {
  const times = values.some((value) => !Number.isNaN(value)) && timesFromNumbers(name, values);
  return times ? { name, type: "date", values: times } : undefined;
}
