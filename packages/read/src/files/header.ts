// Turns the rows above the data into one name a column.
import { counted, InputError, quoted } from "@causeflow/core";
import type { Cell } from "../cells/cell.js";
import { isCodeRow } from "./declared.js";
import { extent, filled, isComment, type Row, toName } from "./rows.js";

const UNIT =
  /^([([<].*[)\]>]|units?|[-%#]|\p{Sc}|°?[CFK]|[kmcnµμudM]?([gmslLMVAWJN]|Hz|Pa|mol)|.*[\p{L}\d]\/\p{L}.*|h|min|days?|years?|USD|EUR|GBP|pcs|count|pp[mb]|lbs?|mmHg)$/u;

/** The columns that the data uses: from `first` up to `end`, in rows of `width` cells. */
export interface Span {
  width: number;
  first: number;
  end: number;
}

export interface Header {
  /** One for each cell of a row, "" where there is none; undefined for a file with no header. */
  names: string[] | undefined;
  /** The first and the last line that hold names. */
  top: number;
  namesEnd: number;
  /** The last line above the data, which may hold units. */
  bottom: number;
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

/** Whether the row has enough cells to name most of the columns. The first may go unnamed. */
export function isWellFilled(row: Row, span: Span): boolean {
  const corner = align(row, span)?.[span.first] === "" ? 1 : 0;
  return 2 * (filled(row).length + corner) > span.end - span.first;
}

export function singleHeader(row: Row, span: Span): Header {
  const cells = align(row, span);
  if (!cells) {
    throw new InputError(
      `The header on line ${row.line} has ${counted(extent(row), "name")}, but the rows below it have ${counted(span.end, "cell")}. ` +
        "If the line or the separator is wrong, pass --header or --separator.",
    );
  }
  return { names: cells.map(toName), top: row.line, namesEnd: row.line, bottom: row.line };
}

function namesAll(row: Row, span: Span): boolean {
  const names = align(row, span)?.slice(span.first + 1, span.end) ?? [""];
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
      .filter((name, level, names) => name && name !== names[level - 1])
      .join("_"),
  );
}

function ambiguity(rows: Row[]): InputError {
  const choices = rows.map(({ line, cells }) => `line ${line} (${cells.slice(0, 3).map(quoted).join(", ")})`);
  return new InputError(
    `The column names could be on ${choices.join(" or ")}. Pass --header with the right line, or delete the others.`,
  );
}

/** The rows of a block that may hold names: not its comments, its "Source:" lines or its units. */
function nameRows(block: Row[], span: Span): Row[] {
  const plain = block.filter((row) => !isComment(row) && !isCodeRow(row) && !/:$/.test(`${row.cells[0]}`));
  if (plain.length === 0) return block.slice(-1);
  return plain.filter((row, index) => !(index > 0 && isUnitsRow(row) && !isTitle(plain[index - 1], span)));
}

/** A line that is a cell short is R's header, but above a full one it is a title that has a comma in it. */
function isTitle(row: Row, span: Span): boolean {
  return row.cells.length < span.end || !namesAll(row, span);
}

/**
 * The header in a block of rows. One row that names every column is the header, and the rest are titles, groups or
 * units. Where no row does, as with yfinance's fields and tickers, the rows are joined: Close_AAPL.
 */
export function headerFrom(block: Row[], span: Span): Header {
  const rows = nameRows(block, span);
  const complete = rows.filter((row) => !isTitle(row, span));
  if (complete.length > 1) throw ambiguity(complete);
  const single = complete[0] ?? rows.find((row) => namesAll(row, span));
  const levels = single ? [single] : rows.filter((row) => extent(row) > span.first + 1 || row === rows[0]);
  const names = joinRows(levels.map((row) => align(row, span) ?? []));
  // pandas gives the index's name a row of its own, below a header of several rows.
  const last = block[block.length - 1];
  if (block.length > 1 && extent(last) === 1) names[0] = toName(last.cells[0]);
  return { names, top: levels[0].line, namesEnd: levels[levels.length - 1].line, bottom: last.line };
}
