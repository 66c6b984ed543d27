import { InputError } from "@causeflow/core";
import Papa from "papaparse";
import { extent, type Grid, headOf, isComment, isValue, type Row, toName, usualWidth } from "./rows.js";
import type { Text } from "./text.js";

/** In order of preference: a tab is hardly ever part of a cell, and a space often is. */
const SEPARATORS = ["\t", ";", ",", "|", " "];
const NAMED_SEPARATORS = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
  ["comma", ","],
  ["semicolon", ";"],
]);
/** A million columns of 30 characters fit in a row. */
const MAX_ROW_CHARACTERS = 2 ** 25;
/** Prose and a few rows, from which to choose the separator. */
const SAMPLE_LINES = 120;
const SAMPLE_CHARACTERS_A_LINE = 600;

function countLineBreaks(cells: readonly string[]): number {
  return cells.reduce((count, cell) => (cell.includes("\n") ? count + cell.split("\n").length - 1 : count), 0);
}

function quoteFault(line: number): InputError {
  return new InputError(`Line ${line} has a quotation mark (") that is not closed at the end of its cell.`);
}

function* withEnd(pieces: Iterable<string>): Iterable<[piece: string, isLast: boolean]> {
  for (const piece of pieces) yield [piece, false];
  yield ["", true];
}

/** Splits the text a piece at a time. A row cut off by the end of a piece waits for the next. */
function* splitRows(text: Text, separator: string, onBadQuote: (line: number) => void): Iterable<Row> {
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n" });
  let rest = "";
  let line = 1;
  for (const [piece, isLast] of withEnd(text())) {
    rest += separator === " " ? piece.replaceAll("\t", " ") : piece;
    if (rest.length > MAX_ROW_CHARACTERS)
      throw new InputError(`Line ${line} never ends. Is a quotation mark not closed?`);
    if (!isLast && !piece.includes("\n")) continue;
    const hasQuotes = rest.includes('"');
    // A quotation mark opens a cell only as its first character, but people type a space after a comma.
    if (hasQuotes && separator !== " ") rest = rest.replaceAll(`${separator} "`, `${separator}"`);
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(rest, 0, !isLast);
    rest = rest.slice(meta.cursor);
    const badRows = new Set(errors.map(({ row }) => row));
    for (const [index, raw] of data.entries()) {
      if (badRows.has(index)) onBadQuote(line);
      const cells = (separator === " " ? raw.filter(Boolean) : raw).map((cell) => cell.trim());
      yield { cells, line };
      line += 1 + (hasQuotes ? countLineBreaks(raw) : 0);
    }
  }
}

/** The first lines that are not comments: fewer where they are long. */
function sampleLines(text: Text): string[] {
  let sample = "";
  for (const piece of text()) {
    sample += piece;
    if (sample.length > MAX_ROW_CHARACTERS || (piece.includes("\n") && sample.split("\n", 6).length > 5)) break;
  }
  const lines = sample.split("\n").filter((line) => line.trim() && !isComment({ cells: [line], line: 0 }));
  let characters = 0;
  return lines.slice(0, SAMPLE_LINES).filter((line, index) => {
    characters += line.length;
    return index < 5 || characters < SAMPLE_LINES * SAMPLE_CHARACTERS_A_LINE;
  });
}

/** The right separator gives rows of one width, and cells that are numbers or dates. */
function merit(sample: string, separator: string): number {
  if (!sample.includes(separator)) return 0;
  const rows = headOf(
    splitRows(
      () => [sample],
      separator,
      () => {},
    ),
  );
  const width = usualWidth(rows);
  const even = rows.filter((row) => row.cells.length === width && extent(row) > 1);
  const cells = even.slice(-5).flatMap((row) => row.cells.slice(0, 20));
  const values = cells.filter((cell) => cell === "" || isValue(cell)).length;
  // One row is spared, since R leaves its header a cell short.
  return even.length === 0 ? 0 : Math.min(1, (even.length + 1) / rows.length) * (1 + values / cells.length);
}

function guessSeparator(text: Text): string {
  const lines = sampleLines(text);
  const merits = SEPARATORS.map((separator) => merit(lines.join("\n"), separator));
  // Spaces split prose, dates and thousands evenly too, so they separate only where nothing else can.
  if (merits.slice(0, -1).some((score) => score >= 1)) merits.pop();
  const best = Math.max(...merits);
  return best > 0 ? SEPARATORS[merits.indexOf(best)] : ",";
}

export function delimitedGrid(text: Text, wanted?: string): { grid: Grid; separator: string } {
  const separator = wanted === undefined ? guessSeparator(text) : (NAMED_SEPARATORS.get(wanted) ?? wanted);
  const refuse = (line: number): never => {
    throw quoteFault(line);
  };
  return { grid: () => splitRows(text, separator, refuse), separator };
}

/** The rows of a small delimited text, such as an edge list: trimmed cells, with blank lines left out. */
export function splitCells(text: string): { cells: string[]; line: number }[] {
  const rows = [...delimitedGrid(() => [text.replace(/\r\n?/g, "\n")]).grid()];
  return rows.filter((row) => extent(row) > 0).map(({ cells, line }) => ({ cells: cells.map(toName), line }));
}
