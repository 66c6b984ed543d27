import { type Cell, isMissingNumber } from "../cells/cell.js";
import { isDate } from "../cells/dates.js";
import { isNumber, splitUnit } from "../cells/numbers.js";
import type { Watch } from "./watch.js";

/** Enough to see past a title and notes, and to tell what each column holds. */
const HEAD_ROWS = 200;
/** Very wide rows are few enough by this count of cells. */
const HEAD_CELLS = 20_000;
const MIN_HEAD_ROWS = 12;
const MAX_COMMENTS = 5000;

export interface Row {
  cells: Cell[];
  /** Where the row starts in its file, from 1. */
  line: number;
}

/** A file's rows. Each call starts again from the top, so that no pass has to keep them. */
export type Grid = () => Iterable<Row>;

/** The rows of data, with about how many there are. */
export interface Body {
  body: Grid;
  rows: number;
  watch: Watch;
}

export function filled({ cells }: Row): Cell[] {
  return cells.filter((cell) => cell !== "");
}

/** The number of cells up to the last that holds something. */
export function extent({ cells }: Row): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}

/** Labels such as #12 and #ff0000 are data. */
export function isComment({ cells: [first] }: Row): boolean {
  return (
    typeof first === "string" &&
    /^(#(?![0-9a-f]{6}\b|\d+(?![\d.]))|!|%|\/\/|```|sep=)/.test(first) &&
    !isMissingNumber(first)
  );
}

/** A number, a date or an amount, as opposed to a word. */
export function isValue(cell: Cell): boolean {
  return typeof cell === "number" || isNumber(cell) || isDate(cell) || splitUnit(cell) !== undefined;
}

/** The first rows, blank ones left out. */
export function headOf(rows: Iterable<Row>): Row[] {
  const head: Row[] = [];
  let count = 0;
  let cells = 0;
  for (const row of rows) {
    if (extent(row) === 0) continue;
    head.push(row);
    if (isComment(row) && head.length < MAX_COMMENTS) continue;
    if (row.cells.length > 1) cells += row.cells.length;
    if (++count >= HEAD_ROWS || (count >= MIN_HEAD_ROWS && cells >= HEAD_CELLS)) break;
  }
  return head;
}

/** The commonest number of cells in a row. Lines of one cell count only if there are no others. */
export function usualWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  let usual = 1;
  for (const { cells } of rows) {
    if (cells.length === 1) continue;
    counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
    if ((counts.get(cells.length) ?? 0) >= (counts.get(usual) ?? 0)) usual = cells.length;
  }
  return usual;
}

/** The rows after the given line. */
export function below(grid: Grid, line: number): Grid {
  return function* () {
    for (const row of grid()) if (row.line > line) yield row;
  };
}

/** A cell as a name, without the apostrophe that keeps a spreadsheet from running it. */
export function toName(cell: Cell): string {
  return `${cell}`.normalize().replace(/^'(?='*[=+\-@\t\r])/, "");
}
