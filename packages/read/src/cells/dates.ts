import type { DateOrder } from "./cell.js";

export const DATE_ORDERS: readonly DateOrder[] = ["mdy", "dmy", "ymd"];

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MINUTE = 60_000;
/** Two-digit years run from 1950 to 2049, as in X.509; long price histories start after 1950. */
const FIRST_SHORT_YEAR = 50;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const TIME = /(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:([+-])(\d\d):?(\d\d)?|[a-z]{1,4})?$/i;

type Parts = [year: string, month: number, day: number];

function monthNamed(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function inOrder([first, second, third]: string[], order: DateOrder): Parts {
  if (order === "ymd") return [first, +second, third.length > 2 ? 0 : +third];
  return order === "dmy" ? [third, +second, +first] : [third, +first, +second];
}

/** ISO 8601's first week is the one with 4 January. */
function mondayOf(year: number, week: number): Parts {
  const sinceMonday = (new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % 7;
  const monday = new Date(Date.UTC(year, 0, 4 - sinceMonday + 7 * (week - 1)));
  return [`${monday.getUTCFullYear()}`, monday.getUTCMonth() + 1, monday.getUTCDate()];
}

const SPELLINGS: [RegExp, (groups: string[], order: DateOrder) => Parts][] = [
  [/^(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?$/, ([year, month, day]) => [year, +month, +day]],
  [/^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)$/, inOrder],
  [/^(\d{4})(\d\d)(\d\d)$/, ([year, month, day]) => [year, +month, +day]],
  [/^(\d{4})(?:[-/]| ?M|(?=\d\d$))(\d\d?)$/i, ([year, month]) => [year, +month, 1]],
  [/^(\d\d?)[-/](\d{4})$/, ([month, year]) => [year, +month, 1]],
  [/^(\d{4})[-: ]?Q([1-4])$/i, ([year, quarter]) => [year, 3 * +quarter - 2, 1]],
  [/^(\d{4})-?W(0[1-9]|[1-4]\d|5[0-3])$/, ([year, week]) => mondayOf(+year, +week)],
  [/^Q([1-4])[-/ ]?(\d{4})$/i, ([quarter, year]) => [year, 3 * +quarter - 2, 1]],
  [
    /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})[.,]?[-/ ]?(\d{4}|\d\d)$/i,
    ([day, month, year]) => [year, monthNamed(month), +day],
  ],
  [
    /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)$/i,
    ([month, day, year]) => [year, monthNamed(month), +day],
  ],
  [/^([a-z]{3,9})\.?[-/ ]'?(\d{4}|\d\d)$/i, ([month, year]) => [year, monthNamed(month), 1]],
  [/^(\d{4})[-/ ]([a-z]{3,9})(?:[-/ ](\d\d?))?$/i, ([year, month, day]) => [year, monthNamed(month), +(day ?? 1)]],
];

function midnight([yearText, month, day]: Parts): number {
  const century = +yearText < FIRST_SHORT_YEAR ? 2000 : 1900;
  const year = yearText.length > 2 ? +yearText : century + +yearText;
  const time = Date.UTC(year, month - 1, day);
  const exists = year >= 1500 && year < 2300 && month >= 1 && month <= 12 && new Date(time).getUTCDate() === day;
  return exists ? time : Number.NaN;
}

function timeOfDay([, hour, minute, second, half, sign, zoneHours, zoneMinutes]: string[]): number {
  const hours = half ? (+hour % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : +hour;
  const zone = sign ? (sign === "-" ? -1 : 1) * (60 * +zoneHours + +(zoneMinutes ?? 0)) : 0;
  return (60 * hours + +minute - zone) * MINUTE + 1000 * +(second ?? 0);
}

/**
 * Milliseconds since 1970, or NaN. `Date.parse` is no use here: it follows the machine's time zone, always puts the
 * month first, and finds a date in "Sample 1".
 */
export function parseDate(cell: string, order: DateOrder): number {
  const time = TIME.exec(cell);
  const day = (time ? cell.slice(0, time.index) : cell).replace(WEEKDAY, "");
  for (const [pattern, partsOf] of SPELLINGS) {
    const match = pattern.exec(day);
    if (match) return midnight(partsOf(match.slice(1), order)) + (time ? timeOfDay(time) : 0);
  }
  return Number.NaN;
}

export function isDate(cell: string): boolean {
  return DATE_ORDERS.some((order) => !Number.isNaN(parseDate(cell, order)));
}
