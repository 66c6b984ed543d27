// Turns a long table (date, ticker, values) into one column for each ticker and value.
import {
  counted,
  gather,
  grouped,
  InputError,
  listed,
  MIN_ROWS,
  type Notice,
  quoted,
  refuseAll,
} from "@causeflow/core";
import {
  type Column,
  countDistinct,
  encode,
  faultsOf,
  isFunctionOf,
  markDuplicates,
  namesOf,
  refuseOversize,
} from "@causeflow/read";
import type { Clock } from "./clock.js";
import { labelled, wordsOf } from "./frame.js";
import type { PrepareSettings } from "./options.js";
import { createChooser } from "./select.js";

const TICKER_NAME =
  /(^| )(ticker|symbol|tic|permno|isin|cusip|asset|stock|security|instrument|coin|currency|variable|indicator)( (id|name|code))?$/;
const QUOTE_NAME = /^(adj |adjusted )?(open|close)( price)?$/;

/** A pivot may always have this many cells (80 MB), and beyond that this many for each that holds a value. */
const FREE_CELLS = 1e7;
const MAX_CELLS_A_VALUE = 10;

export interface Pivoted {
  columns: Column[];
  /** For each of the long table's names, the columns that it became. */
  heirs: Map<string, string[]>;
  /** For each new row, the first of the long table's rows with its date. */
  sourceRows: Int32Array;
}

/** The columns that differ by both date and key, and those that all keys share on a date. The rest describe the key. */
function sortOut(
  columns: readonly Column[],
  key: Column,
  clock: Clock,
  rows: Int32Array,
): Record<"own" | "shared", Column[]> {
  const [keys, times] = [gather(key.values, rows), gather(clock.values, rows)];
  const varying = columns.filter(({ values }) => !isFunctionOf(keys, gather(values, rows)));
  const shared = varying.filter(({ values }) => isFunctionOf(times, gather(values, rows)));
  return { own: varying.filter((column) => !shared.includes(column)), shared };
}

/** Whether the key's levels are the things to relate, as tickers are, and not subjects who each show the same relations. */
export function isLong(columns: readonly Column[], key: Column, clock: Clock, rows: Int32Array): boolean {
  if (countDistinct(gather(clock.values, rows)) < MIN_ROWS) return false;
  const { own, shared } = sortOut(columns, key, clock, rows);
  if (own.length === 1 && shared.length === 0) return true;
  const isMarket = TICKER_NAME.test(wordsOf(key.name)) || own.some(({ name }) => QUOTE_NAME.test(wordsOf(name)));
  return isMarket && countDistinct(key.values) < countDistinct(clock.values);
}

/** The columns to make. Keys that come and go would leave a huge table all but empty, so of those only the chosen are made. */
function affordable(
  heirs: Map<string, string[]>,
  key: Column,
  dates: number,
  rows: number,
  settings: PrepareSettings,
): Set<string> {
  const all = [...heirs.values()].flat();
  const room = Math.max(FREE_CELLS, MAX_CELLS_A_VALUE * rows * heirs.size) / dates;
  const { columns, adjust = [] } = settings;
  const names = columns && all.length > room ? createChooser(all, heirs)([...columns, ...adjust], true) : new Set(all);
  if (names.size <= room) return names;
  throw new InputError(
    `With columns for each ${quoted(key.name)}, the table would have ${grouped(names.size)} on ${grouped(dates)} dates, and take ${grouped(Math.round((8 * names.size * dates) / 1e6))} MB. ` +
      `Each has values on only ${grouped(Math.round((rows * heirs.size) / all.length))} dates on average, so few can be compared. ` +
      "Choose some with --columns or --where, or a period with --from and --to; or take them as the subjects of a panel with --series.",
  );
}

/** A single column of values gives columns named as the keys, and several give `close_AAPL`. */
export function pivot(
  columns: readonly Column[],
  key: Column,
  clock: Clock,
  rows: Int32Array,
  settings: PrepareSettings,
  notices: Notice[],
): Pivoted {
  const { own, shared } = sortOut(columns, key, clock, rows);
  if (own.length === 0) throw new InputError(`No column differs both by date and by ${quoted(key.name)}.`);
  if (own.length === 1) refuseAll(faultsOf(own));
  const { levels, codes } = labelled({ ...key, values: gather(key.values, rows) });
  const places = encode(gather(clock.values, rows));
  const dates = countDistinct(places);
  const namesFor = ({ name }: Column): string[] => levels.map((level) => (own.length > 1 ? `${name}_${level}` : level));
  const made = affordable(
    new Map(own.map((column) => [column.name, namesFor(column)])),
    key,
    dates,
    rows.length,
    settings,
  );
  const isMade = (name: string): boolean => made.has(name);
  refuseOversize(dates, made.size);
  const sourceRows = new Int32Array(dates);
  for (let at = rows.length - 1; at >= 0; at--) sourceRows[places[at]] = rows[at];
  const spread = (column: Column, names: string[], placeOf: (at: number) => number): Column[] => {
    const isWanted = (name: string): boolean => shared.includes(column) || isMade(name);
    const wide = names.map((name) => (isWanted(name) ? new Float64Array(dates).fill(Number.NaN) : undefined));
    rows.forEach((row, at) => {
      const values = wide[placeOf(at)];
      if (values && !Number.isNaN(column.values[row])) values[places[at]] = column.values[row];
    });
    return wide.flatMap((values, place) => (values ? { ...column, name: names[place], values } : []));
  };
  const message = `The long table was pivoted: each of the ${counted(levels.length, "value")} of ${quoted(key.name)} has its own ${listed(namesOf(own))}. To take them as the subjects of a panel, pass --series.`;
  notices.push({ code: "pivoted", message, columns: [key.name, ...namesOf(own)] });
  return {
    columns: markDuplicates([
      ...own.flatMap((column) => spread(column, namesFor(column), (at) => codes[at])),
      ...shared.flatMap((column) => spread(column, [column.name], () => 0)),
    ]),
    heirs: new Map(own.map((column) => [column.name, namesFor(column).filter(isMade)])),
    sourceRows,
  };
}
