// Splits delimited text into rows of cells.
import { InputError } from "@causeflow/core";
import Papa from "papaparse";
import type { Row } from "./rows.js";
import type { Text } from "./text.js";

/** A million columns of 30 characters fit in a row. */
export const MAX_ROW_CHARACTERS = 2 ** 25;

function countLineBreaks(cells: readonly string[]): number {
  return cells.reduce((count, cell) => (cell.includes("\n") ? count + cell.split("\n").length - 1 : count), 0);
}

function lastLines(text: string, count: number): string {
  let start = text.length;
  for (let found = 0; found < count && start >= 0; found++) start = start > 0 ? text.lastIndexOf("\n", start - 1) : -1;
  return text.slice(start + 1);
}

/** To the parser, a quotation mark opens a cell if and only if it comes first. People type them more freely. */
function tidyQuotes(text: string, separator: string, isTop: boolean): string {
  const untitled = isTop ? text.replace(/^"([^"\n]+)"(?= +\p{L})/u, "$1") : text;
  return untitled.replace(/([^ \n]) +"(?=([^"\n]))/g, (whole, before: string, after: string) =>
    before === separator && after !== separator ? `${separator}"` : whole,
  );
}

function* withEnd(pieces: Iterable<string>): Iterable<[piece: string, isLast: boolean]> {
  for (const piece of pieces) yield [piece, false];
  yield ["", true];
}

/** Splits the text a piece at a time. A row cut off by the end of a piece waits for the next. */
export function* splitRows(text: Text, separator: string, onBadQuote: (line: number) => void): Iterable<Row> {
  let rest = "";
  let line = 1;
  for (const [piece, isLast] of withEnd(text())) {
    rest += separator === " " ? piece.replaceAll("\t", " ") : piece;
    if (rest.length > MAX_ROW_CHARACTERS)
      throw new InputError(`Line ${line} never ends. Is a quotation mark not closed?`);
    if (!isLast && !piece.includes("\n")) continue;
    const hasQuotes = rest.includes('"');
    if (hasQuotes && separator !== " ") rest = tidyQuotes(rest, separator, line === 1);
    const { data, errors } = Papa.parse<string[]>(rest, { delimiter: separator, newline: "\n" });
    const unfinished = isLast ? undefined : data.pop();
    if (unfinished) rest = lastLines(rest, 1 + countLineBreaks(unfinished));
    const badRows = new Set(errors.map(({ row }) => row));
    for (const [index, raw] of data.entries()) {
      if (badRows.has(index)) onBadQuote(line);
      const cells = (separator === " " ? raw.filter(Boolean) : raw).map((cell) => cell.trim());
      yield { cells, line };
      line += 1 + (hasQuotes ? countLineBreaks(raw) : 0);
    }
  }
}
