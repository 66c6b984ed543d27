// What joining files goes by: each one's dates, and a short name for it.
import { InputError, quoted } from "@causeflow/core";
import { type Column, repeatedNames, type Table } from "../table.js";

const DAY = 86_400_000;
/** 1 January 1970 was a Thursday, and weeks start on Monday. */
const DAYS_SINCE_MONDAY = 3;

const months =
  (count: number) =>
  (time: number): number => {
    const date = new Date(time);
    return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / count);
  };

/** From years down to days: the least that the usual step may be, in days, and the number of a time's period. */
const PERIODS: [days: number, numberOf: (time: number) => number][] = [
  [350, months(12)],
  [85, months(3)],
  [27, months(1)],
  [6, (time) => Math.floor((time / DAY + DAYS_SINCE_MONDAY) / 7)],
  [0.9, (time) => Math.floor(time / DAY)],
];

export interface Dated {
  name: string;
  date: Column;
  times: Float64Array;
  /** All but the date. */
  columns: Column[];
}

/** The table's first column of dates, or else its year and month. */
export function datedTable(name: string, { columns }: Table): Dated {
  const whole = (pattern: RegExp): Column | undefined =>
    columns.find((column) => pattern.test(column.name) && !column.levels && column.values.every(Number.isInteger));
  const found = columns.find(({ type }) => type === "date");
  const [year, month, day] = found ? [] : [whole(/^(year|yr|date)$/i), whole(/^(month|mon?)$/i), whole(/^day$/i)];
  const date = found ?? year;
  if (!date) throw new InputError(`Several files are joined on the date, but ${quoted(name)} has no column of dates.`);
  const times = found
    ? found.values
    : date.values.map((value, row) => Date.UTC(value, (month?.values[row] ?? 1) - 1, day?.values[row] ?? 1));
  if (times.some(Number.isNaN) && !date.fault) {
    throw new InputError(`Several files are joined on the date, but a row of ${quoted(name)} has none.`);
  }
  return {
    name,
    date: found ?? { ...date, name: "date" },
    times,
    columns: columns.filter((column) => ![date, month, day].includes(column)),
  };
}

function periodOf(times: Float64Array): number {
  const sorted = Float64Array.from(new Set(times)).sort();
  const steps = sorted
    .slice(1)
    .map((time, row) => time - sorted[row])
    .sort();
  return PERIODS.findIndex(
    ([days, numberOf]) =>
      steps[steps.length >> 1] >= days * DAY && new Set(sorted.map(numberOf)).size === sorted.length,
  );
}

/** One source dates a month by its first day and another by its last. Tables of one frequency all take the latest. */
export function onSharedDates(tables: readonly Dated[]): Dated[] {
  const periods = tables.map(({ times }) => periodOf(times));
  const latest = PERIODS.map(() => new Map<number, number>());
  tables.forEach(({ times }, at) => {
    for (const time of periods[at] < 0 ? [] : times) {
      const [known, number] = [latest[periods[at]], PERIODS[periods[at]][1](time)];
      known.set(number, Math.max(known.get(number) ?? Number.NEGATIVE_INFINITY, Math.floor(time / DAY) * DAY));
    }
  });
  return tables.map((table, at) => {
    if (periods[at] < 0) return table;
    const [known, [, numberOf]] = [latest[periods[at]], PERIODS[periods[at]]];
    return { ...table, times: table.times.map((time) => known.get(numberOf(time)) as number) };
  });
}

/** What tells the paths apart: AAPL and MSFT for prices/AAPL_daily.csv and prices/MSFT_daily.csv.gz. */
export function labelsOf(paths: readonly string[]): string[] {
  const stems = paths.map((path) => path.replace(/(\.(csv|tsv|txt|dat|xlsx|parquet|gz|zip))+$/i, ""));
  const bases = stems.map((stem) => stem.replace(/^.*[/\\]/, ""));
  const words = (repeatedNames(bases).size > 0 ? stems : bases).map((stem) => stem.split(/([/\\_ ])/));
  const isShared = (at: number): boolean => words.every((own) => own.length > 1 && own.at(at) === words[0].at(at));
  while (isShared(0)) for (const own of words) own.shift();
  while (isShared(-1)) for (const own of words) own.pop();
  const labels = words.map((own) => own.join("").replace(/[/\\]/g, "_"));
  return labels.includes("") || repeatedNames(labels).size > 0 ? paths.map((_, at) => `${at + 1}`) : labels;
}
