import { InputError } from "@causeflow/core";
import { extent, type Grid, toName } from "./rows.js";
import { guessSeparator } from "./separator.js";
import { splitRows } from "./split.js";
import type { Text } from "./text.js";

const NAMED_SEPARATORS = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
  ["comma", ","],
  ["semicolon", ";"],
]);

function refuseQuote(line: number): never {
  throw new InputError(`Line ${line} has a quotation mark (") that is not closed at the end of its cell.`);
}

export function delimitedGrid(text: Text, wanted?: string): { grid: Grid; separator: string } {
  const separator = wanted === undefined ? guessSeparator(text) : (NAMED_SEPARATORS.get(wanted) ?? wanted);
  return { grid: () => splitRows(text, separator, refuseQuote), separator };
}

/** The rows of a small delimited text, such as an edge list: trimmed cells, with blank lines left out. */
export function splitCells(text: string): { cells: string[]; line: number }[] {
  const rows = [...delimitedGrid(() => [text.replace(/\r\n?/g, "\n")]).grid()];
  return rows.filter((row) => extent(row) > 0).map(({ cells, line }) => ({ cells: cells.map(toName), line }));
}
