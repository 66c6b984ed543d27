// Finds the header among titles, notes and units, and with it the line where the data starts.
import { InputError } from "@causeflow/core";
import { type Cell, isMissingNumber } from "../cells/cell.js";
import { isDate } from "../cells/dates.js";
import { parseNumber } from "../cells/numbers.js";
import { isMonotone } from "../vectors.js";
import { align, misalignment, namesFrom, type Span } from "./header.js";
import { kindOf, type Profile, profileOf } from "./profile.js";
import { below, extent, filled, type Grid, headOf, isComment, isValue, type Row, toName } from "./rows.js";

/** So many rows of values in a row are the table, not notes above it. */
const DATA_RUN = 5;
/** So many numbers in order are names, such as wavelengths or years, and not by chance. */
const ORDERED_NAMES = 8;

export interface Layout extends Profile {
  /** One for each cell of a row, "" where there is none; undefined for a file with no header. */
  names: string[] | undefined;
  /** The last line above the data. */
  headerEnd: number;
  /** The titles and notes above the header. */
  preamble: Row[];
  /** The first rows of data. */
  head: Row[];
}

type Header = Pick<Layout, "names" | "headerEnd"> & { start: number };

function spanOf(head: readonly Row[], { width }: Profile): Span {
  const rows = head.filter(({ cells }) => cells.length === width);
  const firsts = rows.slice(rows.length >> 1).map(({ cells }) => cells.findIndex((cell) => cell !== ""));
  return { width, first: Math.min(...firsts, width - 1), end: Math.max(...rows.map(extent), 1) };
}

function singleHeader(row: Row, span: Span): Header {
  const cells = align(row, span);
  if (!cells) throw misalignment(row, span);
  return { names: cells.map(toName), start: row.line, headerEnd: row.line };
}

/** Whether a first row of numbers is a row of names, such as gene numbers or years, above the `others`. */
function isNumericHeader(row: Row, others: Row[], { valueColumns }: Profile): boolean {
  const numberIn = (cell: Cell): number =>
    parseNumber(typeof cell === "string" ? cell.replace(",", ".") : cell, "point");
  const cells = valueColumns.map((column) => row.cells[column]).filter((cell) => cell !== "");
  const sample = others.flatMap((other) => valueColumns.map((column) => other.cells[column] ?? ""));
  const dateShare = (some: Cell[]): number => some.filter((cell) => isDate(`${cell}`)).length / some.length;
  if (cells.some((cell) => !isValue(cell) && !isMissingNumber(cell))) return true;
  if (dateShare(cells) > 0.5 && dateShare(sample) < 0.5) return true;
  if (new Set(cells).size < cells.length || cells.some(isMissingNumber)) return false;
  const numbers = Float64Array.from(cells, numberIn);
  if (row.cells[0] === "" && others.every((other) => other.cells[0] !== "")) return true;
  if (!numbers.every(Number.isInteger)) return cells.length >= ORDERED_NAMES && isMonotone(numbers);
  if (2 * sample.filter((cell) => numberIn(cell) % 1).length > sample.length) return true;
  throw new InputError(
    `Line ${row.line} holds numbers, as the rows below it do. If they are the column names, pass --header ${row.line}; if the file has none, pass --header 0.`,
  );
}

/** The rows of words that stand directly above one another, the last of them at `last`. */
function headerBlock(head: Row[], last: number, isWords: (row: Row) => boolean): Row[] {
  let first = last;
  while (first > 0 && isWords(head[first - 1]) && head[first - 1].line === head[first].line - 1) first--;
  return head.slice(first, last + 1);
}

function findHeader(head: Row[], profile: Profile, span: Span): Header {
  const used = span.end - span.first;
  const isWellFilled = (row: Row): boolean =>
    2 * filled(row).length >=
    Math.max(used, Math.min(used + 1, 3)) - (row.cells[span.first] === "" || row.cells.length < span.width ? 2 : 0);
  const isWords = (row: Row): boolean => {
    const cells = align(row, span);
    return !!cells && kindOf({ ...row, cells }, profile) === "words";
  };
  if (profile.valueColumns.length === 0) {
    return singleHeader(head.find((row) => !isComment(row) && isWellFilled(row)) ?? head[0], span);
  }
  const kinds = head.map((row) => kindOf(row, profile));
  const isData = (index: number): boolean =>
    kinds[index] === "values" && !kinds.slice(index, index + DATA_RUN).includes("words");
  const start = Math.max(
    0,
    kinds.findIndex((_, index) => isData(index) && !kinds.slice(index, index + 2).includes("misfit")),
  );
  const above = head.slice(0, start);
  const last = above.findLastIndex((row) => isWords(row) && isWellFilled(row) && !isComment(row));
  const chosen = last >= 0 ? last : above.findLastIndex((row) => isWords(row) && isWellFilled(row));
  if (chosen < 0) {
    const previous = above.findLast((row) => !isComment(row));
    if (previous && previous.cells.length !== span.width && isWellFilled(previous)) return singleHeader(previous, span);
    if (isNumericHeader(head[start], head.slice(start + 1, start + 1 + DATA_RUN), profile)) {
      return singleHeader(head[start], span);
    }
    return { names: undefined, start: head[start].line, headerEnd: head[start].line - 1 };
  }
  const block = headerBlock(head, chosen, isWords);
  const names = namesFrom(block, span);
  // pandas gives the index's name a row of its own, below a header of several rows.
  const stub = head[chosen + 1];
  const isStub = block.length > 1 && extent(stub) === 1 && !isValue(stub.cells[0]);
  const headerEnd = isStub ? stub.line : head[chosen].line;
  return { names: isStub ? names.with(0, toName(stub.cells[0])) : names, start: block[0].line, headerEnd };
}

function givenHeader(head: Row[], line: number, span: Span): Header {
  if (line === 0) return { names: undefined, start: 0, headerEnd: 0 };
  if (head[0].line !== line) throw new InputError(`--header names line ${line}, which is empty.`);
  return singleHeader(head[0], span);
}

export function findLayout(grid: Grid, headerLine?: number): Layout {
  const head = headOf(below(grid, (headerLine ?? 0) - 1)());
  if (head.length === 0) {
    throw new InputError(headerLine ? `The file ends before line ${headerLine}.` : "The file is empty.");
  }
  const profile = profileOf(head);
  const span = spanOf(head, profile);
  const { names, start, headerEnd } =
    headerLine === undefined ? findHeader(head, profile, span) : givenHeader(head, headerLine, span);
  return {
    ...profile,
    names,
    headerEnd,
    preamble: head.filter(({ line }) => line < start),
    head: head.filter(({ line }) => line > headerEnd),
  };
}
