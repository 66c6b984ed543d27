// Lengths of time, and times of day, as numbers of seconds.
import { present, quoted } from "@causeflow/core";
import type { Column } from "../table.js";
import { allDistinct, allPresent, countPresent } from "../vectors.js";
import { isMissingNumber, type Locate } from "./cell.js";
import { parseDate } from "./dates.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
/** Up to this many texts that repeat, such as dilutions of 1:10 and 1:20 or hours of sampling, are labels. */
const MAX_LABELS = 30;

/** 25:10:00, after any days as pandas, Python and .NET write them: "-1 days +23:00:00", "1 day, 1:10:00", "1.01:10:00". */
const CLOCK = /^(-)?(?:(\d+)(?:( days?,? \+?)|\.(?=\d\d:\d\d:)))?(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?$/;
const DAYS = /^(-?\d+) days?$/;
/** ISO 8601's, but for years and months, which have no one length. */
const ISO = /^(-)?P(?=T?\d)(?:(\d+)W)?(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/;

/** Seconds, or NaN. Two parts are hours and minutes, unless they have a fraction or stand `amongSeconds`. */
export function parseDuration(text: string, amongSeconds = false): number {
  const iso = ISO.exec(text);
  if (iso) {
    const length = [7 * DAY, DAY, HOUR, MINUTE, 1].reduce((sum, unit, at) => sum + unit * Number(iso[at + 2] ?? 0), 0);
    return iso[1] ? -length : length;
  }
  const clock = CLOCK.exec(text);
  if (!clock) return DAY * Number(DAYS.exec(text)?.[1]);
  const [, minus, days = 0, spelt, first, second, third, fraction = ""] = clock;
  const [hours, minutes, seconds] =
    !third && (amongSeconds || fraction) ? [0, first, second] : [first, second, third ?? 0];
  const time = HOUR * +hours + MINUTE * +minutes + Number(seconds + fraction.replace(",", "."));
  const sign = minus ? -1 : 1;
  // Before days that are spelt out, the sign is theirs alone.
  return sign * DAY * +days + (spelt ? time : sign * time);
}

/** As a sheet's CSV export has it: 09:30:00, or 25:10:00. */
export function formatDuration(milliseconds: number): string {
  const length = Math.abs(Math.round(milliseconds));
  const hours = `${Math.floor(length / (1000 * HOUR))}`.padStart(2, "0");
  return (
    (milliseconds < 0 ? "-" : "") +
    hours +
    new Date(length % (1000 * HOUR)).toISOString().slice(13, 23).replace(".000", "")
  );
}

/** Each time once, at even steps: a stamp on the rows, and no measurement. */
function isSchedule(values: Float64Array): boolean {
  const sorted = present(values).sort();
  const step = sorted[1] - sorted[0];
  return (
    allDistinct(values) && sorted.every((time, row) => row === 0 || Math.abs(time - sorted[row - 1] - step) < 1e-6)
  );
}

/** A text column as seconds, if most of it is durations. */
export function durationsFromText(column: Column, locate: Locate): Column | undefined {
  const { name, values: codes, levels = [] } = column;
  const amongSeconds = levels.some((level) => /^[^:]*\d:\d\d:\d\d/.test(level));
  const lengths = levels.map((level) => parseDuration(level, amongSeconds));
  const readable = levels.filter((_, code) => !Number.isNaN(lengths[code]));
  // A column of nothing but "3 days" holds amounts in their own unit.
  if (2 * readable.length <= levels.length || !readable.some((level) => /:|P.*T/.test(level))) return undefined;
  const values = codes.map((code) => lengths[code] ?? Number.NaN);
  const isClock = readable.every((level) => /^\d\d?:/.test(level)) && allPresent(values, (time) => time <= DAY);
  const isFew = levels.length <= MAX_LABELS;
  const areLabels = isFew && 2 * levels.length <= countPresent(codes) && (isClock || !amongSeconds);
  if (areLabels || (isClock && isSchedule(values))) return undefined;
  const stray = codes.findIndex((code) => Number.isNaN(lengths[code]) && !isMissingNumber(levels[code]));
  if (stray < 0) return { name, type: "number", values, ...(isClock && { isClock }) };
  const fault = `Column ${quoted(name)} holds times such as ${quoted(readable[0])}, but ${locate(stray)} has ${quoted(levels[codes[stray]])}. Correct it, name it with --missing, or read the column as text with --text.`;
  return isFew ? undefined : { name, type: "number", values, fault };
}

/** Milliseconds since midnight, if the column could hold times of day. */
export function timesOfDay({ values, levels, isClock }: Column): Float64Array | undefined {
  if (isClock) return values.map((seconds) => Math.round(1000 * seconds));
  if (!levels?.length || !levels.every((level) => /^\d\d?:\d\d/.test(level))) return undefined;
  const times = levels.map((level) => parseDate(`1970-01-01 ${level}`, "ymd"));
  return values.map((code) => times[code]);
}
