// Tells a file's format from its first bytes, whatever its name says.
import { InputError, type Notice } from "@causeflow/core";
import { type Bytes, startsWith, ZIP } from "./bytes.js";
import { delimitedGrid } from "./delimited.js";
import type { ReadSettings } from "./options.js";
import { parquetSource } from "./parquet.js";
import type { Grid } from "./rows.js";
import { decode, encodingOf } from "./text.js";
import type { Watch } from "./watch.js";

/** A tenth of random bytes are control characters; text has next to none. */
const MAX_CONTROL_SHARE = 0.02;
const [NEWLINE, RETURN] = [10, 13];
const SAVE_AS = "Save the table as CSV, xlsx or Parquet.";
const UNREADABLE: [signature: string, what: string, remedy: string][] = [
  ["\xd0\xcf\x11\xe0", "an old (xls) or encrypted Excel workbook", SAVE_AS],
  ["\x89HDF", "HDF5 in a zip archive", "Unpack it first."],
  ["ARROW1", "Arrow (Feather)", SAVE_AS],
  ["X\n\0\0", "R data", SAVE_AS],
  ["RDX3\n", "R data", SAVE_AS],
  ["%PDF", "a PDF", SAVE_AS],
  ["%%MatrixMarket", "a sparse matrix in a zip archive", "Unpack it first."],
  ["<!DOCTYPE", "a web page, as a failed download may leave", "Download the table again."],
  ["<!doctype", "a web page, as a failed download may leave", "Download the table again."],
  ["<html", "a web page, as a failed download may leave", "Download the table again."],
  ['{"', "JSON", SAVE_AS],
  ["{\n", "JSON", SAVE_AS],
  ["[{", "JSON", SAVE_AS],
  ["[\n", "JSON", SAVE_AS],
  ["BZh9", "compressed with bzip2", "Unpack it first."],
  ["\xfd7zXZ", "compressed with xz", "Unpack it first."],
  ["\x28\xb5\x2f\xfd", "compressed with zstd", "Unpack it first."],
];

export interface Source {
  grid: Grid;
  /** About how many there are. */
  lines: number;
  /** Where the format fixes it. */
  headerLine?: number;
  notices: Notice[];
  /** Of delimited text. */
  separator?: string;
}

export function isParquet(bytes: Bytes): boolean {
  return startsWith(bytes, "PAR1\x15");
}

/** By their "\n", or by their "\r" in a file that has none. */
function countLines(bytes: Bytes): number {
  const count = (end: number): number => {
    let found = 0;
    for (const chunk of bytes) for (let at = chunk.indexOf(end); at >= 0; at = chunk.indexOf(end, at + 1)) found++;
    return found;
  };
  const ends = count(NEWLINE) || count(RETURN);
  return bytes.at(-1)?.at(-1) === NEWLINE ? ends : ends + 1;
}

/** The rows of a workbook, a Parquet file or delimited text. */
export async function openSource(
  bytes: Bytes,
  { sheet, encoding, separator }: Pick<ReadSettings, "sheet" | "encoding" | "separator">,
  watch: Watch,
): Promise<Source> {
  for (const [signature, what, remedy] of UNREADABLE) {
    if (startsWith(bytes, signature)) throw new InputError(`The file is ${what}, which cannot be read. ${remedy}`);
  }
  if (startsWith(bytes, ZIP)) return (await import("./workbook.js")).workbookSource(bytes, sheet, watch);
  if (isParquet(bytes)) return parquetSource(bytes, watch);
  const used = encoding ?? encodingOf(bytes);
  const text = decode(bytes, used);
  const [start] = text();
  if ((start.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > MAX_CONTROL_SHARE * start.length) {
    throw new InputError(`The file is not text, or its encoding needs --encoding. ${SAVE_AS}`);
  }
  const message = `The text is not Unicode, and was read as ${used}. If names look garbled, pass --encoding.`;
  const isGuess = encoding === undefined && !/^(utf|ascii)/i.test(used);
  return {
    ...delimitedGrid(text, separator),
    lines: countLines(bytes),
    notices: isGuess ? [{ code: "encoding", message, columns: [] }] : [],
  };
}
