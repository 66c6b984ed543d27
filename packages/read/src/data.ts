import { counted, InputError, quoted, refuseAll } from "@causeflow/core";
import { type ArrowTable, arrowColumns, isArrowTable } from "./cells/arrow.js";
import { type Cell, type CellFormat, PLAIN_FORMAT, toCell } from "./cells/cell.js";
import { columnOf } from "./cells/column.js";
import { refuseOversize } from "./limits.js";
import { type Column, markDuplicates, Table } from "./table.js";

/** null, undefined and NaN are missing. */
export type Value = number | bigint | string | boolean | Date | null | undefined;

/** A table, named columns, one object a row, or an Arrow table. */
export type Data =
  | Table
  | Readonly<Record<string, ArrayLike<Value>>>
  | ReadonlyMap<string, ArrayLike<Value>>
  | readonly object[]
  | ArrowTable
  // Columns that an interface describes have no index signature. A promise is the one object that is surely a slip.
  | (object & { then?: never });

type NamedValues = readonly [name: string, values: ArrayLike<unknown>];

function isList(values: unknown): values is ArrayLike<unknown> {
  return Array.isArray(values) || (ArrayBuffer.isView(values) && "length" in values);
}

function columnsOfRows(rows: readonly unknown[]): NamedValues[] {
  const columns = new Map<string, unknown[]>();
  rows.forEach((row, index) => {
    if (typeof row !== "object" || row === null || isList(row)) {
      throw new InputError(`Row ${index + 1} is not an object of named values, such as { x: 1.5, y: 2 }.`);
    }
    for (const [name, value] of Object.entries(row)) {
      const values = columns.get(name) ?? new Array(rows.length);
      values[index] = value;
      columns.set(name, values);
    }
  });
  return [...columns];
}

function namedValues(data: unknown): NamedValues[] {
  if (Array.isArray(data)) return columnsOfRows(data);
  if (typeof data !== "object" || data === null || data instanceof Promise) {
    throw new InputError(
      "The data must be a table, named columns or an array of row objects. For a file, pass `await readTable(path)`.",
    );
  }
  if (isArrowTable(data)) return arrowColumns(data);
  return (data instanceof Map ? [...data] : Object.entries(data)).map(([name, values]) => {
    if (!isList(values)) throw new InputError(`Column ${quoted(name)} is not an array.`);
    return [`${name}`, values];
  });
}

/** A typed column from values of any type, as a program or a Parquet file holds them. Bad cells set its `fault`. */
export function columnOfValues(name: string, values: ArrayLike<unknown>, format: CellFormat = PLAIN_FORMAT): Column {
  const cells = new Array<Cell>(values.length);
  for (let row = 0; row < values.length; row++) {
    const cell = toCell(values[row]);
    if (cell === undefined) {
      const fault = `Column ${quoted(name)}, row ${row + 1}, is not a number, text, boolean or date. Leave it out with --exclude.`;
      return { name, type: "number", values: new Float64Array(values.length).fill(Number.NaN), fault };
    }
    cells[row] = cell;
  }
  return columnOf(name, cells, format, (row) => `row ${row + 1}`);
}

/** Types the columns of in-memory data, by the rules for a file's cells. The data is copied, never changed. */
export function toTable(data: Data): Table {
  if (data instanceof Table) return data;
  const named = namedValues(data);
  if (named.length === 0) throw new InputError("The data is empty: it has no columns.");
  const [firstName, { length }] = named[0];
  refuseOversize(length, named.length);
  refuseAll(
    named
      .filter(([, values]) => values.length !== length)
      .map(
        ([name, values]) =>
          `Column ${quoted(name)} has ${counted(values.length, "row")}, but ${quoted(firstName)} has ${length}.`,
      ),
  );
  const columns = named.map(([name, values]) => columnOfValues(name, values, PLAIN_FORMAT));
  return new Table(markDuplicates(columns));
}
