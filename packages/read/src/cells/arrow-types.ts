// What the values of Arrow's types mean, in a table in memory or in a Parquet file: arrow.apache.org/docs/format/Columnar.html
import { InputError, quoted } from "@causeflow/core";
import { formatDuration } from "./durations.js";
import { periodStarts } from "./periods.js";

/** The format's numbers for the types whose values do not come as what they mean. */
export const TYPE = { decimal: 7, date: 8, time: 9, timestamp: 10, duration: 18 };
/** By the format's number for a unit of time. */
const PER_SECOND = [1, 1e3, 1e6, 1e9];
const DAY = 86_400_000;

export interface ArrowType {
  typeId?: number;
  scale?: number;
  unit?: number;
  timezone?: string | null;
  /** Of pandas' periods: "D", "Q-DEC"... */
  frequency?: string;
}

/** The wall clock's time at an instant, as if it were UTC's. */
function wallClockIn(zone: string): (time: number) => number {
  const minutesIn = (offset: string): number => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d):?(\d\d)?(?::(\d\d))?$/.exec(offset) ?? [];
    return (sign === "-" ? -1 : 1) * (60 * +hours + +minutes + +seconds / 60);
  };
  if (/^(UTC)?[+-]/.test(zone)) return (time) => time + 60_000 * minutesIn(zone);
  try {
    const timeZone = zone.replace(/^dateutil\/(.*zoneinfo\/)?/, "");
    const { format } = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return (time) => time + Math.round(60_000 * minutesIn(format(time)));
  } catch (cause) {
    throw new InputError(`The table's dates are in the time zone ${quoted(zone)}, which is not known here.`, { cause });
  }
}

/** Midnight in an exchange's own zone names a day, which in UTC might be the one before. Other times are instants. */
function inZone(dates: (Date | null)[], zone: string): (Date | null)[] {
  const wallClock = wallClockIn(zone);
  const days = new Map<number, Date>();
  for (const date of dates) {
    if (!date || days.has(+date) || Number.isNaN(+date)) continue;
    const local = wallClock(+date);
    if (local % DAY !== 0) return dates;
    days.set(+date, new Date(local));
  }
  return dates.map((date) => (date && days.get(+date)) ?? null);
}

/** A column's values as cells can hold them. Dates and timestamps come as `Date`s or as milliseconds. */
export function meaningsOf(
  values: unknown[],
  { typeId, scale = 0, unit = 1, timezone, frequency }: ArrowType,
): unknown[] {
  const each = <Meaning>(meaning: (value: unknown) => Meaning): (Meaning | null)[] =>
    values.map((value) => (value === null || value === undefined ? null : meaning(value)));
  if (frequency !== undefined) {
    const startOf = periodStarts(frequency);
    return each((ordinal) => new Date(startOf(Number(ordinal))));
  }
  if (typeId === TYPE.date || typeId === TYPE.timestamp) {
    const dates = each((time) => new Date(Number(time)));
    return timezone ? inZone(dates, timezone) : dates;
  }
  if (typeId === TYPE.time) return each((count) => formatDuration((1000 * Number(count)) / PER_SECOND[unit]));
  if (typeId === TYPE.duration) return each((count) => Number(count) / PER_SECOND[unit]);
  // A decimal prints as its digits, with no point.
  if (typeId === TYPE.decimal)
    return each((value) => (typeof value === "number" ? value : Number(`${value}e${-scale}`)));
  return values;
}
