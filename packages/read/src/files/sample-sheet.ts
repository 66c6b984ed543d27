// Joins a sheet of facts about the samples to their measurements, by name.
import { counted, InputError, listed, type Notice } from "@causeflow/core";
import { type Column, markDuplicates, namesOf, repeatedNames, type Table } from "../table.js";

/** How many of a table's first columns may hold its samples' names. */
const KEY_COLUMNS = 50;

interface Key {
  /** Undefined for row names. */
  column?: Column;
  names: readonly string[];
}

interface Match {
  table: Key;
  sheet: Key;
  /** For each row of the table, its row in the sheet, or -1. */
  rows: number[];
  found: number;
}

/** A name as it is, then as R's make.names or featureCounts' paths leave it: X1.a for 1-a, out/s1.bam for s1. */
const SPELLINGS: ((name: string) => string)[] = [
  (name) => name,
  (name) =>
    name
      .toLowerCase()
      .replace(/^(?:.*\/)?(.*?)([._]?aligned.*|[._]sorted)?\.[bs]am$/, "$1")
      .replace(/^x(?=\d)/, "")
      .replace(/^0+(?=\d+$)/, "")
      .replace(/[^\p{L}\p{N}]/gu, "."),
];

function keysOf({ columns, rowNames }: Table, mayBeNumbers: (position: number) => boolean): Key[] {
  const keys = columns
    .filter(
      ({ type, values }, position) =>
        type === "text" || (type === "number" && mayBeNumbers(position) && values.every(Number.isInteger)),
    )
    .slice(0, KEY_COLUMNS)
    .map((column) => ({
      column,
      names: Array.from(column.values, (value) => (column.levels ? (column.levels[value] ?? "") : `${value}`)),
    }));
  // Row names that merely count, as R and pandas write them, would join two tables by position.
  const counts = rowNames?.every((name, row) => Number(name) - row === Number(rowNames[0]) && Number(rowNames[0]) <= 1);
  if (!rowNames) return keys;
  return counts ? (keys.length > 0 ? keys : [{ names: rowNames }]) : [{ names: rowNames }, ...keys];
}

function match(table: Key, sheet: Key, spell: (name: string) => string): Match {
  const rowOf = new Map(sheet.names.map((name, row) => [spell(name), row]));
  rowOf.delete("");
  const rows = table.names.map((name) => rowOf.get(spell(name)) ?? -1);
  return { table, sheet, rows, found: new Set(rows.filter((row) => row >= 0)).size };
}

function bestMatch(table: Table, sheet: Table): Match {
  const tableKeys = keysOf(table, (position) => position === 0 && !table.transposed);
  const sheetKeys = keysOf(sheet, () => true);
  const matches = SPELLINGS.flatMap((spell) =>
    tableKeys.flatMap((key) => sheetKeys.map((other) => match(key, other, spell))),
  );
  const best = matches.sort((a, b) => b.found - a.found)[0];
  if (best && 2 * best.found > table.rows) return best;
  const own = tableKeys[0] ? `The table's are ${listed(tableKeys[0].names)}.` : "The table has no column of them.";
  const hint = table.transposed ? "" : " If its samples are in columns, pass --transpose.";
  throw new InputError(`No column of the sample sheet holds most of the sample names. ${own}${hint}`);
}

export function joinSampleSheet(table: Table, sheet: Table): Table {
  const { rows, table: tableKey, sheet: sheetKey } = bestMatch(table, sheet);
  const used = new Set(rows.map((row) => sheetKey.names[row]));
  const repeated = repeatedNames(sheetKey.names.filter((name) => used.has(name)));
  if (repeated.size > 0) throw new InputError(`The sample sheet has more than one row for ${listed([...repeated])}.`);
  const added = sheet.columns
    .filter((column) => column !== sheetKey.column)
    .map((column) => ({
      ...column,
      values: Float64Array.from(rows, (row) => column.values[row] ?? Number.NaN),
      fromSampleSheet: true,
    }));
  const notices: Notice[] = [
    {
      code: "sample-sheet",
      message: `Joined from the sample sheet: ${listed(namesOf(added))}.`,
      columns: namesOf(added),
    },
  ];
  const absent = tableKey.names.filter((_, row) => rows[row] < 0);
  if (absent.length > 0) {
    // The notice goes into results and reports, which never hold the samples' names.
    const message = `The sample sheet lacks ${counted(absent.length, "sample")}, whose cells in its columns are missing.`;
    notices.push({ code: "unmatched-samples", message, columns: namesOf(added) });
  }
  const columns = [...table.columns.filter((column) => column !== tableKey.column), ...added];
  return table.with({
    columns: markDuplicates(columns),
    notices: [...table.notices, ...notices],
    rowNames: tableKey.names,
  });
}
