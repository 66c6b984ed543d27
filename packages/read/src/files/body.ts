// Picks the rows of data from below the header, and leaves out comments, totals, footers and further tables.
import type { Notice } from "@causeflow/core";
import { counted } from "@causeflow/core";
import { refuseOversize } from "../limits.js";
import type { Layout } from "./layout.js";
import { fits, hasWords, kindOf } from "./profile.js";
import { extent, filled, type Grid, isComment, isValue, type Row, toName } from "./rows.js";

/** Past this many lines that do not fit, the rest would tell the user nothing new. */
const MAX_HELD = 1000;
const SUMMARY = /^((grand |sub-?)?totals?|sum|summe|gesamt|mean|average|avg|median|count|rows|std\.? ?dev|sd)\s*:?$/i;

export interface Findings {
  faults: string[];
  notices: Notice[];
  /** The first lines below the table. */
  footer: Row[];
}

/** A row that is not plainly data, kept until what follows shows what it is. */
type Held = Row & { afterGap: boolean };

function isSummary({ cells }: Row): boolean {
  const label = cells.find((cell) => cell !== "");
  return typeof label === "string" && SUMMARY.test(label);
}

function repeatsHeader({ cells }: Row, { names }: Layout): boolean {
  const shift = (names?.length ?? 0) - cells.length;
  return (
    !!names && (shift === 0 || shift === 1) && cells.every((cell, column) => toName(cell) === names[column + shift])
  );
}

/** Text such as "Source: the exchange", as opposed to a row of data that lost some cells. */
function isProse(row: Row, layout: Layout): boolean {
  const cells = filled(row);
  if (isComment(row) && !fits(row, layout.width)) return true;
  return (
    !isValue(cells[0]) &&
    (cells.length === 1 || (!fits(row, layout.width) && 2 * cells.filter(isValue).length < cells.length))
  );
}

function isHeading(row: Row): boolean {
  const cells = filled(row);
  return cells.length > 1 && !isComment(row) && !cells.some(isValue);
}

/** A new header starts another table, and so does the old one under a new title. */
function startsAnotherTable(held: Held[], layout: Layout): boolean {
  const heading = held.findIndex(isHeading);
  if (heading < 0) return false;
  const hasTitle = held.slice(0, heading).some((row) => isProse(row, layout) && !isComment(row));
  return hasTitle || (held[heading].afterGap && !repeatsHeader(held[heading], layout));
}

function* release(held: Held[], layout: Layout, { faults }: Findings): Iterable<Row> {
  for (const row of held) {
    if (repeatsHeader(row, layout) || (isComment(row) && isProse(row, layout))) continue;
    if (fits(row, layout.width)) yield row;
    else if (faults.length < MAX_HELD) {
      const count = row.cells.length > layout.width ? extent(row) : row.cells.length;
      faults.push(`Line ${row.line} has ${counted(count, "cell")}, but the other rows have ${layout.width}.`);
    }
  }
}

function skipFrom(rows: Row[], what: string, { notices, footer }: Findings): void {
  footer.push(...rows.filter((row) => filled(row).filter(isValue).length <= 1).slice(0, MAX_HELD));
  const message = `Skipped ${what} from line ${rows[0].line} on.`;
  notices.push({ code: "skipped-footer", message, columns: [] });
}

function* finish(held: Held[], layout: Layout, findings: Findings): Iterable<Row> {
  const isAside = (row: Held): boolean => row.afterGap && !isValue(filled(row)[0]);
  // A label that repeats is a level of its column, not the name of a summary.
  const summaries = held.filter(isSummary).map((row) => filled(row)[0]);
  const hasSummary = new Set(summaries).size === summaries.length;
  const footer = held.findIndex((row) => (hasSummary && isSummary(row)) || isProse(row, layout) || isAside(row));
  yield* release(footer < 0 ? held : held.slice(0, footer), layout, findings);
  if (footer >= 0) skipFrom(held.slice(footer), "the lines below the table,", findings);
}

/** Below an empty line, a label and a figure, such as "Rows, 25", may be a note. */
function looksLikeNote(row: Row, layout: Layout): boolean {
  return extent(row) === 2 && !isValue(row.cells[0]) && (layout.width > 2 || hasWords(row, layout));
}

function isPlainData(row: Row, layout: Layout): boolean {
  const kind = kindOf(row, layout);
  const hasData = kind === "values" || (kind === "bare" && (layout.valueColumns.length === 0 || extent(row) > 1));
  return hasData && !isSummary(row) && !(row.cells[0] === layout.names?.[0] && repeatsHeader(row, layout));
}

export function* dataRows(grid: Grid, layout: Layout, findings: Findings): Iterable<Row> {
  let held: Held[] = [];
  let afterGap = false;
  let count = 0;
  for (const row of grid()) {
    if (row.line <= layout.bottom) continue;
    if (extent(row) === 0) {
      afterGap = count > 0;
      continue;
    }
    if (!isPlainData(row, layout) || ((afterGap || held[0]?.afterGap) && looksLikeNote(row, layout))) {
      if (held.length < MAX_HELD || fits(row, layout.width)) held.push({ ...row, afterGap });
    } else {
      if (count > 0 && startsAnotherTable(held, layout)) return skipFrom(held, "a second table,", findings);
      if (held.length > 0) {
        yield* release(held, layout, findings);
        held = [];
      }
      count++;
      yield row;
    }
    refuseOversize(count + held.length, 1);
    afterGap = false;
  }
  yield* finish(held, layout, findings);
}
