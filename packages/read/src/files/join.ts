// Joins dated tables into one, with a row for each date that any of them has.
import { counted, gather, InputError, listed, type Notice, noticeAbout, quoted, refuseAll } from "@causeflow/core";
import { refuseOversize } from "../limits.js";
import { type Column, faultsOf, markDuplicates, namesOf, repeatedNames, Table } from "../table.js";
import { type Dated, datedTable, labelsOf, onSharedDates } from "./join-keys.js";

/** The table's columns on the given dates. Rows that repeat a date must repeat its values too. */
function spread({ name, times, columns }: Dated, rowOf: Map<number, number>): Column[] {
  const sources = new Int32Array(rowOf.size).fill(-1);
  times.forEach((time, source) => {
    const row = rowOf.get(time) as number;
    if (sources[row] >= 0 && columns.some(({ values }) => !Object.is(values[source], values[sources[row]]))) {
      throw new InputError(
        `${quoted(name)} has several rows for ${new Date(time).toISOString().replace("T00:00:00.000Z", "")}, so it cannot be joined on the date.`,
      );
    }
    sources[row] = source;
  });
  // Row -1 is undefined, which a Float64Array keeps as NaN.
  return columns.map((column) => ({ ...column, values: gather(column.values, sources) }));
}

/** Columns of one name as one, with the first value that each row has. */
function merge(versions: Column[]): Column {
  const levels = [...new Set(versions.flatMap((column) => column.levels ?? []))];
  const codes = new Map(levels.map((level, code) => [level, code]));
  const values = new Float64Array(versions[0].values.length).fill(Number.NaN);
  for (const { values: own, levels: ownLevels } of versions.toReversed()) {
    own.forEach((value, row) => {
      if (!Number.isNaN(value)) values[row] = ownLevels ? (codes.get(ownLevels[value]) as number) : value;
    });
  }
  const [fault] = faultsOf(versions);
  return { ...versions[0], values, ...(versions[0].levels && { levels }), ...(fault && { fault }) };
}

/** Whether the columns are one series, as the risk-free rate is in two files of factors. */
function agree(versions: Column[]): boolean {
  if (versions.some(({ type }) => type !== "number")) return false;
  const { values } = merge(versions);
  const varies = values.some((value, row) => Math.abs(value - values[row - 1]) > 0);
  const shared = values.filter((_, row) => versions.every((column) => !Number.isNaN(column.values[row])));
  const differs = (own: Float64Array): boolean => own.some((value, row) => Math.abs(value - values[row]) > 0);
  return varies && new Set(shared).size > 2 && !versions.some((column) => differs(column.values));
}

/** Whether the tables have the same columns, each for a period of its own, as one file a year does. */
function followOn(tables: Dated[]): boolean {
  const signature = ({ columns }: Dated): string =>
    JSON.stringify(columns.map(({ name, type }) => [name, type]).sort());
  const spans = tables.map(({ times }) => times.toSorted()).sort((a, b) => a[0] - b[0]);
  const areApart = spans.every((times, at) => at === 0 || times[0] > spans[at - 1][spans[at - 1].length - 1]);
  return areApart && tables.every((table) => signature(table) === signature(tables[0]));
}

export function joinOnDates(files: readonly { name: string; table: Table }[]): Table {
  const labels = labelsOf(files.map(({ name }) => name));
  const own = files.map(({ name, table }, at) => datedTable(name || `file ${at + 1}`, table));
  refuseAll(own.flatMap(({ name, date }) => faultsOf([date]).map((fault) => `In ${name}: ${fault}`)));
  const tables = onSharedDates(own);
  const dates = Float64Array.from(new Set(tables.flatMap(({ times }) => [...times]))).sort();
  refuseOversize(
    dates.length,
    tables.reduce((sum, { columns }) => sum + columns.length, 1),
  );
  const rowOf = new Map(Array.from(dates, (time, row) => [time, row]));
  const isStack = followOn(tables);
  const versions = new Map<string, { column: Column; label: string }[]>();
  tables.forEach((table, at) => {
    for (const column of spread(table, rowOf)) {
      const fault = column.fault && `In ${table.name}: ${column.fault}`;
      const version = { column: fault ? { ...column, fault } : column, label: labels[at] };
      versions.set(column.name, [...(versions.get(column.name) ?? []), version]);
    }
  });
  const [renamed, tags]: string[][] = [[], []];
  const columns = [...versions].flatMap(([name, found]) => {
    const all = found.map(({ column }) => column);
    if (found.length === 1 || repeatedNames(found.map(({ label }) => label)).size > 0) return all;
    if (isStack || agree(all)) return merge(all);
    if (all.every(({ levels }) => levels?.length === 1)) {
      tags.push(name);
      return [];
    }
    const named = found.map(({ column, label }) => ({ ...column, name: `${name}_${label}` }));
    renamed.push(...namesOf(named));
    return named;
  });
  const how = isStack ? "one after another, as they cover different periods" : "on the date";
  const notices: Notice[] = [
    ...files.flatMap(({ table }, at) =>
      table.notices.map((notice) => ({ ...notice, message: `${labels[at]}: ${notice.message}` })),
    ),
    { code: "joined", message: `Joined ${counted(files.length, "file")} ${how}: ${listed(labels)}.`, columns: [] },
    ...noticeAbout("joined-names", "Columns that share a name were given their file's too", renamed),
    ...noticeAbout("file-labels", "Set aside, as they only label each file", tags),
  ];
  const date: Column = { name: tables[0].date.name, type: "date", values: dates };
  return new Table(markDuplicates([date, ...columns]), notices);
}
