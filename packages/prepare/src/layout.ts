// What the rows of a table are: samples, one series, the series of many subjects, or several series stacked long.

import {
  counted,
  gather,
  InputError,
  type Notice,
  noticeAbout,
  quoted,
  refuseAll,
  sequence,
  unknownColumn,
} from "@causeflow/core";
import type { Depths } from "@causeflow/read";
import { allDistinct, type Column, faultsOf, namesOf, type Table } from "@causeflow/read";
import { type Clock, clocksIn } from "./clock.js";
import { labelled, labelOf } from "./frame.js";
import { findIdentifiers } from "./identifiers.js";
import type { PrepareSettings } from "./options.js";
import { rowsInPeriod } from "./period.js";
import { isLong, pivot } from "./pivot.js";
import { distinctRows } from "./repeats.js";
import { type Chooser, createChooser } from "./select.js";
import { bySubjectAndTime, findSubjects, firstRepeat } from "./subjects.js";
import { needsTimeOrder } from "./transforms.js";

/** Subjects with fewer rows than this are samples measured a few times, unless lags or changes are asked for. */
const MIN_PANEL_ROWS = 6;

export interface Layout {
  columns: readonly Column[];
  /** The rows of `columns` to analyse. */
  rows: Int32Array;
  /** After a pivot: for each row of `columns`, a row of the caller's table. */
  origins?: Int32Array;
  clock?: Clock;
  /** In a panel: the column that names the subjects, as codes in the order of their names. */
  subjects?: Column;
  /** True if no subject has one time twice. */
  isOneRowATime: boolean;
  /** Each row's depth over all genes, where the reader kept only some. */
  depth?: Depths;
  choose: Chooser;
}

interface Stacking {
  clock?: Clock;
  key?: Column;
  rows: Int32Array;
  isOneRowATime: boolean;
}

export function columnNamed(columns: readonly Column[], wanted: string): Column {
  const column = columns.find(({ name }) => name === wanted.normalize()) ?? columns.find(({ name }) => name === wanted);
  if (!column) throw new InputError(unknownColumn(wanted, namesOf(columns)));
  refuseAll(faultsOf([column]));
  return column;
}

function measurementsOf(columns: readonly Column[], { clock, key }: Pick<Stacking, "clock" | "key">): Column[] {
  const identifiers = findIdentifiers(columns, true);
  return columns.filter((column) => column !== key && !clock?.parts.includes(column.name) && !identifiers.has(column));
}

/** The first clock that tells the rows of each subject apart, once rows that were saved twice count once. */
function stackingOf(table: Table, untyped: Column[], settings: PrepareSettings, given?: Column): Stacking {
  const all = sequence(table.rows).filter((row) => !Number.isNaN(given?.values[row]));
  const clocks = clocksIn(
    untyped.filter((column) => column !== given),
    given,
  );
  const keys = untyped.filter(({ name }) => name !== settings.condition);
  for (const clock of clocks) {
    const isUnique = (rows: Int32Array): boolean =>
      given
        ? firstRepeat(bySubjectAndTime(rows, clock.values, given.values), clock.values, given.values) === undefined
        : allDistinct(gather(clock.values, rows));
    if (isUnique(all)) return { clock, key: given, rows: all, isOneRowATime: true };
    const cells = [clock, ...measurementsOf(table.columns, { clock })].map(({ values }) => values);
    const rows = distinctRows(cells, all);
    if (isUnique(rows) && (!clock.isGuess || 2 * rows.length > all.length))
      return { clock, key: given, rows, isOneRowATime: true };
    const others = keys.filter(({ name }) => !clock.parts.includes(name));
    const key = given
      ? undefined
      : findSubjects(others, rows, clock.values, needsTimeOrder(settings) ? 2 : MIN_PANEL_ROWS);
    if (key) return { clock, key, rows: rows.filter((row) => !Number.isNaN(key.values[row])), isOneRowATime: true };
  }
  const hasPeriod = settings.from !== undefined || settings.to !== undefined;
  const clock = clocks.find(({ isGuess }) => !isGuess) ?? (hasPeriod || given ? clocks[0] : undefined);
  return { clock, key: given, rows: all, isOneRowATime: !clock && !!given };
}

export function refuseRepeatedTime(
  { clock, rows, subjects }: Pick<Layout, "clock" | "rows" | "subjects">,
  need: string,
): never {
  const times = (clock as Clock).values;
  const row = firstRepeat(bySubjectAndTime(rows, times, subjects?.values), times, subjects?.values) as number;
  const whose = subjects ? ` for one ${quoted(subjects.name)}` : "";
  throw new InputError(
    `${need} one row a date, but column ${quoted(clock?.name ?? "")} has ${labelOf(clock as Clock, times[row])} more than once${whose}. ` +
      "Remove the repeats, or name the column of subjects with --series, or that of tickers with --pivot. " +
      "To analyse the rows as they are, pass --transform none and no --lags.",
  );
}

/** Owes nothing to which columns are chosen: dates and subjects that are left out still say what the rows are. */
export function layoutOf(table: Table, settings: PrepareSettings, notices: Notice[]): Layout {
  if (settings.series !== undefined && settings.pivot !== undefined)
    throw new InputError("Give --series or --pivot, not both.");
  const { columns } = table;
  const keyName = settings.series ?? settings.pivot;
  const given = keyName === undefined ? undefined : columnNamed(columns, keyName);
  const choose = createChooser(namesOf(columns), table.aliases);
  const [typed, excluded] = [[...settings.categorical, ...settings.continuous], settings.exclude].map((patterns) =>
    choose(patterns, true),
  );
  const untyped = columns.filter(({ name, fault }) => !typed.has(name) && !(fault && excluded.has(name)));
  const { clock, key, rows: single, isOneRowATime } = stackingOf(table, untyped, settings, given);
  refuseAll(faultsOf(columns.filter(({ name }) => clock?.parts.includes(name))));
  if (single.length < table.rows) {
    const message = `Left out ${counted(table.rows - single.length, "row")} saved twice${key ? `, or with no ${quoted(key.name)}` : ""}.`;
    notices.push({ code: "dropped-rows", message, columns: [] });
  }
  const rows = rowsInPeriod(single, clock, settings, notices);
  if (!key) return { columns, rows, clock, isOneRowATime, depth: table.depth, choose };
  const subjects = { ...key, values: labelled(key).codes };
  const values = measurementsOf(columns, { clock, key });
  if (settings.pivot !== undefined && !clock)
    throw new InputError("--pivot needs a column of dates, and the table has none.");
  if (settings.pivot !== undefined && !isOneRowATime) refuseRepeatedTime({ clock, rows, subjects }, "A pivot needs");
  if (
    clock &&
    (given ? settings.pivot !== undefined : !settings.adjust?.includes(key.name) && isLong(values, key, clock, single))
  ) {
    const dated = rows.filter((row) => !Number.isNaN(clock.values[row]));
    const { columns: wide, heirs, sourceRows } = pivot(values, key, clock, dated, settings, notices);
    return {
      columns: wide,
      rows: sequence(sourceRows.length),
      origins: sourceRows,
      clock: { ...clock, values: gather(clock.values, sourceRows) },
      isOneRowATime,
      choose: createChooser(namesOf(wide), new Map(columns.map(({ name }) => [name, heirs.get(name) ?? []]))),
    };
  }
  const lead =
    "The rows are a panel, in which lags and changes never cross subjects (--categorical NAME makes the subject a variable)";
  if (!given) notices.push(...noticeAbout("panel", lead, [key.name]));
  return { columns, rows, clock, subjects, isOneRowATime, depth: table.depth, choose };
}
