import { InputError, type Notice, parseOptions } from "@causeflow/core";
import { type ReadOptions, type ReadSettings, readOptionsSchema } from "../options.js";
import { duplicateFaults, faultsOf, namesOf, Table } from "../table.js";
import { counted, refuseAll } from "../wording.js";
import { dataRows, type Findings } from "./body.js";
import { readBytes } from "./bytes.js";
import { findFormat, formatOf } from "./format.js";
import { findLayout } from "./layout.js";
import { checkOrientation, knownGeneMatrix } from "./omics.js";
import { readParquet } from "./parquet.js";
import type { Grid } from "./rows.js";
import { joinSampleSheet } from "./sample-sheet.js";
import { readSideways } from "./sideways.js";
import { isParquet, openSource, type Source } from "./source.js";
import { readUpright } from "./upright.js";

function readGrid(source: Source, settings: ReadSettings): Table {
  const matrix = knownGeneMatrix(source.grid);
  const grid = matrix?.grid ?? source.grid;
  const layout = findLayout(grid, matrix?.headerLine ?? settings.header);
  // Every pass over the rows finds the same faults and footers; the last one's are kept.
  let findings: Findings = { faults: [], notices: [] };
  const body: Grid = () => {
    findings = { faults: [], notices: [] };
    return dataRows(grid, layout, findings);
  };
  const format = findFormat(body, layout.preamble, settings, source.separator);
  const table =
    (settings.transpose ?? !!matrix)
      ? readSideways(body, layout, format)
      : readUpright(body, layout.width, layout.names, format);
  const faults = [...duplicateFaults(namesOf(table.columns)), ...findings.faults];
  if (faults.length > 0) refuseAll([...faults, ...faultsOf(table.columns)]);
  const skipped = `Skipped ${counted(layout.preamble.length, "line")} of titles and notes above the table.`;
  const above: Notice[] = layout.preamble.length > 0 ? [{ code: "skipped-title", message: skipped, columns: [] }] : [];
  const notices = [...source.notices, ...above, ...findings.notices, ...table.notices];
  return new Table(table.columns, notices, table.rowNames, table.transposed);
}

async function readFile(path: string, settings: ReadSettings): Promise<Table> {
  const bytes = await readBytes(path);
  const table =
    isParquet(bytes) && !settings.transpose
      ? await readParquet(bytes, formatOf(settings, settings.decimal ?? "point"))
      : readGrid(await openSource(bytes, settings), settings);
  if (table.rows === 0) throw new InputError("The file has no data rows.");
  if (settings.transpose !== undefined || table.transposed) return table;
  return new Table(table.columns, [...table.notices, ...checkOrientation(table)], table.rowNames);
}

/** The flags that describe the main file's layout do not apply to its sample sheet. */
function readSampleSheet(path: string, { missing, text, dateOrder }: ReadSettings): Promise<Table> {
  return readFile(path, { missing, text, dateOrder, transpose: false }).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`In the sample sheet: ${error.message}`) : error;
  });
}

/** As `readTable`, but a column's bad cells are reported only when that column is analysed. */
export async function readTableLeniently(path: string, options?: ReadOptions): Promise<Table> {
  const settings = parseOptions(readOptionsSchema, options);
  const table = await readFile(path, settings);
  if (settings.sampleSheet === undefined) return table;
  const joined = joinSampleSheet(table, await readSampleSheet(settings.sampleSheet, settings));
  refuseAll(duplicateFaults(namesOf(joined.columns)));
  return joined;
}

/** Reads delimited text, xlsx, Parquet, a GEO series matrix or GCT, gzipped or not. "-" is standard input. */
export async function readTable(path: string, options?: ReadOptions): Promise<Table> {
  const table = await readTableLeniently(path, options);
  refuseAll(faultsOf(table.columns));
  return table;
}
