// What a table's rows look like, learnt from the first of them, so that other lines can be told apart.
import { type Cell, isMissingNumber } from "../cells/cell.js";
import { isDate } from "../cells/dates.js";
import { isNumber } from "../cells/numbers.js";
import { extent, isComment, isValue, type Row, usualWidth } from "./rows.js";

/** Enough columns to tell a row of values from a row of names. */
const PROBED_COLUMNS = 24;
const PROBED_ROWS = 40;

/** An amount is a number with a suffix. Above plain numbers, "3M" or "10%" is a name. */
type Shape = "number" | "date" | "amount";

export interface Profile {
  /** The number of cells in a row. */
  width: number;
  /** The first few columns that hold mostly values, and of which shape. */
  valueColumns: { position: number; shape: Shape }[];
}

/** `values` and `words` fill the value columns with those; `bare` leaves them empty; a `misfit` has another width. */
export type RowKind = "values" | "words" | "bare" | "misfit";

const HAS_SHAPE: Record<Shape, (cell: Cell) => boolean> = {
  number: (cell) => isNumber(cell) && !/[\p{L}%]$/u.test(`${cell}`),
  date: (cell) => isDate(`${cell}`),
  amount: isValue,
};

/** The shape of most of a column's cells; undefined for a column of words. */
export function shapeOf(rows: readonly Row[], position: number): Shape | undefined {
  const cells = rows.map((row) => row.cells[position] ?? "").filter((cell) => !isMissingNumber(cell));
  const isCommon = (shape: Shape): boolean => 2 * cells.filter(HAS_SHAPE[shape]).length >= cells.length;
  return cells.length > 0 ? (["number", "date", "amount"] as const).find(isCommon) : undefined;
}

export function profileOf(head: readonly Row[]): Profile {
  const uncommented = head.filter((row) => !isComment(row));
  const rows = uncommented.length > 1 ? uncommented : head;
  const isOneColumn = 2 * rows.filter(({ cells }) => cells.length === 1 && isValue(cells[0])).length > rows.length;
  const width = isOneColumn ? 1 : usualWidth(rows);
  const probed = rows.filter(({ cells }) => cells.length === width).slice(0, PROBED_ROWS);
  const valueColumns: Profile["valueColumns"] = [];
  for (let position = 0; position < width && valueColumns.length < PROBED_COLUMNS; position++) {
    // A history may start late, so a column that is empty at first gets a second look.
    const shape = shapeOf(probed.slice(1), position) ?? shapeOf(rows.slice(PROBED_ROWS), position);
    if (shape) valueColumns.push({ position, shape });
  }
  return { width, valueColumns };
}

/** Whether the row has `width` cells, apart from empty ones after them. */
export function fits(row: Row, width: number): boolean {
  return row.cells.length === width || (row.cells.length > width && extent(row) <= width);
}

/** Whether any of the row's value columns holds something else. */
export function hasWords({ cells }: Row, { valueColumns }: Profile): boolean {
  return valueColumns.some(
    ({ position, shape }) => !HAS_SHAPE[shape](cells[position]) && !isMissingNumber(cells[position]),
  );
}

export function kindOf(row: Row, { width, valueColumns }: Profile): RowKind {
  if (!fits(row, width)) return "misfit";
  let values = 0;
  let words = 0;
  for (const { position, shape } of valueColumns) {
    const cell = row.cells[position];
    if (cell !== "" && HAS_SHAPE[shape](cell)) values++;
    else if (!isMissingNumber(cell)) words++;
    // Most rows are plainly data, and this is asked of every one.
    if (values > words + 1) return "values";
  }
  if (values + words === 0) return "bare";
  return values >= words ? "values" : "words";
}
