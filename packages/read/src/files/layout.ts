// Finds the header among titles, notes and units, and with it the line where the data starts.

import { InputError } from "@causeflow/core";
import { isMissingText } from "../cells/cell.js";
import { isCodeRow } from "./declared.js";
import { align, type Header, headerFrom, isWellFilled, type Span, singleHeader } from "./header.js";
import { isNumericHeader } from "./numeric-header.js";
import { hasWords, kindOf, type Profile, profileOf } from "./profile.js";
import { below, extent, filled, type Grid, headOf, isComment, isValue, type Row } from "./rows.js";

/** Fewer rows of values than this, above a header, are notes and not the table. */
const DATA_RUN = 5;

export interface Layout extends Profile, Header {
  /** The titles and notes above the header. */
  preamble: Row[];
  /** The first rows of data. */
  head: Row[];
}

function spanOf(head: readonly Row[], { width }: Profile): Span {
  const rows = head.filter(({ cells }) => cells.length === width);
  const firsts = rows.slice(rows.length >> 1).map(({ cells }) => cells.findIndex((cell) => cell !== ""));
  return { width, first: Math.min(...firsts, width - 1), end: Math.max(...rows.map(extent), 1) };
}

function isAdjacent(head: Row[], index: number): boolean {
  return head[index]?.line === head[index - 1]?.line + 1;
}

/** The first row of values that is not a note such as "Rows, 30" above the header. */
function firstDataRow(head: Row[], profile: Profile): number {
  const kinds = head.map((row) => kindOf(row, profile));
  return kinds.findIndex((kind, index) => {
    if (kind !== "values") return false;
    const next = kinds.slice(index + 1, index + DATA_RUN);
    const words = next.indexOf("words");
    if (words < 0) return true;
    // Words in the midst of sound rows are a slip, which the column will name.
    const isUnbroken = next.slice(0, words + 1).every((_, offset) => isAdjacent(head, index + 1 + offset));
    return isUnbroken && !hasWords(head[index], profile) && filled(head[index]).length >= Math.min(3, profile.width);
  });
}

/** Below a header, a row with a word in place of its date holds tickers, codes or the dates' own name; one of dashes, units. */
function lacksDate(row: Row | undefined, { valueColumns: [first] }: Profile): boolean {
  if (!row || first.shape !== "date") return false;
  return /^\D+$/.test(`${row.cells[first.position] ?? ""}`) || (extent(row) > 1 && row.cells.every(isMissingText));
}

function findHeader(head: Row[], profile: Profile, span: Span): Header {
  const start = firstDataRow(head, profile);
  const candidates = head.slice(0, start < 0 ? undefined : start).filter((row) => isWellFilled(row, span));
  const plain = candidates.filter((row) => !isComment(row));
  if (start < 0) return singleHeader(plain.find((row) => extent(row) > 1) ?? candidates[0] ?? head[0], span);
  const isWords = (row: Row): boolean => {
    const cells = align(row, span);
    return !!cells && kindOf({ ...row, cells }, profile) === "words";
  };
  const anchor = plain.findLast(isWords) ?? candidates.findLast(isWords);
  if (anchor) {
    let [first, last] = [head.indexOf(anchor), head.indexOf(anchor)];
    while (isAdjacent(head, first) && isWords(head[first - 1])) first--;
    while (isAdjacent(head, last + 1) && align(head[last + 1], span) && lacksDate(head[last + 1], profile)) last++;
    return headerFrom(head.slice(first, last + 1), span);
  }
  // A header may be a cell short of its numbers, or name nothing but columns of text.
  const previous = plain.findLast((row) => kindOf(row, profile) !== "values");
  if (previous && isAdjacent(head, head.indexOf(previous) + 1)) return singleHeader(previous, span);
  if (isNumericHeader(head[start], head.slice(start + 1, start + 1 + DATA_RUN), profile)) {
    return singleHeader(head[start], span);
  }
  return { names: undefined, top: head[start].line, namesEnd: head[start].line - 1, bottom: head[start].line - 1 };
}

/** Rows of nothing but words directly below the given line describe the columns. */
function givenHeader(head: Row[], line: number, profile: Profile, span: Span): Header {
  if (line === 0) return { names: undefined, top: 0, namesEnd: 0, bottom: 0 };
  if (head[0].line !== line) throw new InputError(`--header names line ${line}, which is empty.`);
  const describes = (row: Row): boolean => kindOf(row, profile) === "words" && !filled(row).some(isValue);
  let last = 0;
  while (profile.valueColumns.length > 1 && isAdjacent(head, last + 1) && describes(head[last + 1])) last++;
  while (head[last + 1] && isCodeRow(head[last + 1])) last++;
  return { ...singleHeader(head[0], span), bottom: head[last].line };
}

export function findLayout(grid: Grid, headerLine: number | undefined, sideways: boolean): Layout {
  const head = headOf(below(grid, (headerLine ?? 0) - 1)());
  if (head.length === 0) {
    throw new InputError(headerLine ? `The file ends before line ${headerLine}.` : "The file is empty.");
  }
  const profile = profileOf(head);
  const span = spanOf(head, profile);
  const header =
    headerLine === undefined ? findHeader(head, profile, span) : givenHeader(head, headerLine, profile, span);
  // Where variables are in rows, a row of words below the names is one of them.
  const bottom = sideways ? header.namesEnd : header.bottom;
  return {
    ...profile,
    ...header,
    bottom,
    preamble: head.filter(({ line }) => line < header.top),
    head: head.filter(({ line }) => line > header.bottom),
  };
}
