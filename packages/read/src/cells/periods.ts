// pandas stores a period as its number since 1970, in units of its frequency.
import { InputError, quoted } from "@causeflow/core";

const DAY = 86_400_000;
const MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");
const WEEKDAYS = "SUN MON TUE WED THU FRI SAT".split(" ");
/** 1 January 1970 was a Thursday. */
const DAYS_SINCE_MONDAY = 3;
/** Under the names that pandas has now, and those before version 2.2. */
const MILLISECONDS = new Map(
  Object.entries({
    D: DAY,
    h: 36e5,
    H: 36e5,
    min: 6e4,
    T: 6e4,
    s: 1e3,
    S: 1e3,
    ms: 1,
    L: 1,
    us: 1e-3,
    U: 1e-3,
    ns: 1e-6,
    N: 1e-6,
  }),
);

/** When each period of a frequency such as "D", "W-FRI" or "Q-MAR" starts. The part after the dash is where it ends. */
export function periodStarts(frequency: string): (ordinal: number) => number {
  const [unit, end] = frequency.replace(/^\d+/, "").split("-");
  const length = MILLISECONDS.get(unit);
  if (length) return (ordinal) => ordinal * length;
  if (unit === "W") return (ordinal) => DAY * (7 * (ordinal - 1) - DAYS_SINCE_MONDAY + WEEKDAYS.indexOf(end ?? "SUN"));
  // Five working days take seven.
  if (unit === "B") return (ordinal) => DAY * (ordinal + 2 * Math.floor((ordinal + DAYS_SINCE_MONDAY) / 5));
  const months = { M: 1, Q: 3, Y: 12, A: 12 }[unit.replace(/E$/, "")];
  if (!months)
    throw new InputError(`The table has pandas' periods of ${quoted(frequency)}. Save them with to_timestamp().`);
  return (ordinal) => Date.UTC(1970, months * ordinal + MONTHS.indexOf(end ?? "DEC") - 11);
}

/** The frequency that a field's Arrow extension gives it, if it holds periods. */
export function frequencyIn(metadata?: ReadonlyMap<string, string>): string | undefined {
  if (metadata?.get("ARROW:extension:name") !== "pandas.period") return undefined;
  return /"freq": *"([^"]*)"/.exec(metadata.get("ARROW:extension:metadata") ?? "")?.[1];
}
