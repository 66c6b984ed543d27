// The rows between --from and --to.
import { counted, extent, InputError, type Notice, quoted } from "@causeflow/core";
import { parseDate } from "@causeflow/read";
import type { Clock } from "./clock.js";
import { labelOf } from "./frame.js";
import type { PrepareSettings } from "./options.js";
import { DAY } from "./steps.js";

/** The first and the last moment of a year, quarter, month, day or instant, or of one step of a counter. */
export function spanOf(
  when: string | Date,
  flag: string,
  { type }: Pick<Clock, "type">,
): [first: number, last: number] {
  const text = typeof when === "string" ? when : when.toISOString();
  const [, year, month, quarter] = /^(\d{4})(?:-(0?[1-9]|1[0-2])|-?Q([1-4]))?$/i.exec(text) ?? [];
  if (type === "date" && year) {
    const [start, months] = month ? [Number(month) - 1, 1] : quarter ? [3 * Number(quarter) - 3, 3] : [0, 12];
    return [Date.UTC(Number(year), start), Date.UTC(Number(year), start + months) - 1];
  }
  const first = type !== "date" ? Number(text) : /^\d{4}-/.test(text) ? parseDate(text, "ymd") : Number.NaN;
  if (Number.isNaN(first)) {
    const expected =
      type === "date" ? "Write it as 2020, 2020-03, 2020Q1 or 2020-03-31" : "The rows are numbered, so give a number";
    throw new InputError(`Cannot read ${flag} ${quoted(text)}. ${expected}.`);
  }
  return [first, type === "date" && !text.includes(":") ? first + DAY - 1 : first];
}

export function rowsInPeriod(
  rows: Int32Array,
  clock: Clock | undefined,
  { from, to }: Pick<PrepareSettings, "from" | "to">,
  notices: Notice[],
): Int32Array {
  if (from === undefined && to === undefined) return rows;
  if (!clock) throw new InputError("--from and --to need a column of dates, and the table has none.");
  const first = from === undefined ? Number.NEGATIVE_INFINITY : spanOf(from, "--from", clock)[0];
  const last = to === undefined ? Number.POSITIVE_INFINITY : spanOf(to, "--to", clock)[1];
  const kept = rows.filter((row) => clock.values[row] >= first && clock.values[row] <= last);
  const whole = extent(clock.values)
    .map((time) => labelOf(clock, time))
    .join(" to ");
  if (kept.length === 0) throw new InputError(`No row lies between --from and --to. The table runs from ${whole}.`);
  const message = `Kept the ${counted(kept.length, "row")} of the period asked for; the table runs from ${whole}.`;
  notices.push({ code: "period", message, columns: [...clock.parts] });
  return kept;
}
