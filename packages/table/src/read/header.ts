// Turns the rows above the data into one name a column.
import { InputError } from "@causeflow/core";
import type { Cell } from "../cells/cell.js";
import { counted, quoted } from "../wording.js";
import { extent, filled, isComment, type Row, toName } from "./rows.js";

const UNIT =
  /^([([<].*[)\]>]|units?|[-%#]|\p{Sc}|°?[CFK]|[kmcnµμudM]?([gmslLMVAWJN]|Hz|Pa|mol)|.*[\p{L}\d]\/\p{L}.*|h|min|days?|years?|USD|EUR|GBP|pcs|count|pp[mb]|lbs?|mmHg)$/u;

/** The columns that the data uses: from `first` up to `end`, in rows of `width` cells. */
export interface Span {
  width: number;
  first: number;
  end: number;
}

/** The row's cells, lined up with the data's; undefined if they cannot be. */
export function align(row: Row, { width, end }: Span): Cell[] | undefined {
  const { cells } = row;
  if (cells[0] === "#" && cells.length === width + 1) return cells.slice(1);
  if (extent(row) > width) return undefined;
  if (cells.length >= end) return Array.from({ length: width }, (_, column) => cells[column] ?? "");
  // R writes no name above the row names.
  return cells.length === width - 1 && cells.length > 0 ? ["", ...cells] : undefined;
}

export function misalignment(row: Row, { end }: Span): InputError {
  return new InputError(
    `The header on line ${row.line} has ${counted(extent(row), "name")}, but the rows below it have ${counted(end, "cell")}. ` +
      "If the line or the separator is wrong, pass --header or --separator.",
  );
}

function namesAll(cells: Cell[], { first, end }: Span): boolean {
  const names = cells.slice(first + 1, end);
  return !names.includes("") && new Set(names).size === names.length;
}

function isUnitsRow(row: Row): boolean {
  const cells = filled(row);
  return 2 * cells.filter((cell) => UNIT.test(`${cell}`)).length > cells.length;
}

/** Merged cells leave a group's name in its first column only. */
function fillRight(cells: Cell[]): Cell[] {
  let latest: Cell = "";
  return cells.map((cell, column) => {
    if (cell !== "") latest = column === 0 ? "" : cell;
    return cell === "" ? latest : cell;
  });
}

function joinRows(rows: Cell[][]): string[] {
  const levels = rows.map((cells, level) => (level < rows.length - 1 ? fillRight(cells) : cells));
  return rows[0].map((_, column) =>
    levels
      .map((cells) => toName(cells[column]))
      .filter(Boolean)
      .join("_"),
  );
}

function ambiguity(rows: Row[]): InputError {
  const choices = rows.map(({ line, cells }) => `line ${line} (${cells.slice(0, 3).map(quoted).join(", ")})`);
  return new InputError(
    `The column names could be on ${choices.join(" or ")}. Pass --header with the right line, or delete the others.`,
  );
}

/**
 * The names in a block of header rows. One row that names every column is the header, and the rest are titles, groups
 * or units. Where no row does, as with yfinance's fields and tickers, the rows are joined: Close_AAPL.
 */
export function namesFrom(block: Row[], span: Span): string[] {
  const isNote = (row: Row): boolean => isComment(row) || (filled(row).length <= 2 && /:$/.test(`${row.cells[0]}`));
  const plain = block.some((row) => !isNote(row)) ? block.filter((row) => !isNote(row)) : block.slice(-1);
  const rows = plain.filter(
    (row, index) => !(index > 0 && isUnitsRow(row) && namesAll(align(plain[index - 1], span) ?? [], span)),
  );
  const aligned = rows.map((row) => align(row, span) as Cell[]);
  const complete = rows.filter((_, index) => namesAll(aligned[index], span));
  if (complete.length > 1) throw ambiguity(complete);
  if (complete.length === 1) return aligned[rows.indexOf(complete[0])].map(toName);
  const levels = aligned.filter((cells) => cells.slice(span.first + 1).some((cell) => cell !== ""));
  return joinRows(levels.length > 0 ? levels : aligned);
}
