// What a table's rows look like, learnt from the first of them, so that other lines can be told apart.
import { isMissingNumber } from "../cells/cell.js";
import { extent, isComment, isValue, type Row, usualWidth } from "./rows.js";

/** Enough columns to tell a row of values from a row of names. */
const PROBED_COLUMNS = 24;
const PROBED_ROWS = 40;

export interface Profile {
  /** The number of cells in a row. */
  width: number;
  /** The first few columns that hold mostly numbers or dates. */
  valueColumns: number[];
}

/** `values` and `words` fill the value columns with those; `bare` leaves them empty; a `misfit` has another width. */
export type RowKind = "values" | "words" | "bare" | "misfit";

export function holdsValues(rows: readonly Row[], column: number): boolean {
  const cells = rows.map((row) => row.cells[column] ?? "").filter((cell) => !isMissingNumber(cell));
  return cells.length > 0 && 2 * cells.filter(isValue).length >= cells.length;
}

export function profileOf(head: readonly Row[]): Profile {
  const uncommented = head.filter((row) => !isComment(row));
  const rows = uncommented.length > 1 ? uncommented : head;
  const isOneColumn = 2 * rows.filter(({ cells }) => cells.length === 1 && isValue(cells[0])).length > rows.length;
  const width = isOneColumn ? 1 : usualWidth(rows);
  const probed = rows.filter(({ cells }) => cells.length === width).slice(-PROBED_ROWS);
  const valueColumns: number[] = [];
  for (let column = 0; column < width && valueColumns.length < PROBED_COLUMNS; column++) {
    if (holdsValues(probed, column)) valueColumns.push(column);
  }
  return { width, valueColumns };
}

/** Whether the row has `width` cells, apart from empty ones after them. */
export function fits(row: Row, width: number): boolean {
  return row.cells.length === width || (row.cells.length > width && extent(row) <= width);
}

export function kindOf(row: Row, { width, valueColumns }: Profile): RowKind {
  if (!fits(row, width)) return "misfit";
  let values = 0;
  let words = 0;
  for (const column of valueColumns) {
    const cell = row.cells[column];
    if (cell !== "" && isValue(cell)) values++;
    else if (!isMissingNumber(cell)) words++;
    // Most rows are plainly data, and this is asked of every one.
    if (values > words + 1) return "values";
  }
  if (values + words === 0) return "bare";
  return values >= words ? "values" : "words";
}
