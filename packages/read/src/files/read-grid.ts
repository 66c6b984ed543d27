// Turns rows of cells, from text, a workbook or Parquet, into a table.
import { counted, type Notice, refuseAll } from "@causeflow/core";
import { refuseOversize } from "../limits.js";
import { faultsOf, markDuplicates, type Table } from "../table.js";
import { dataRows, type Findings } from "./body.js";
import { declaredMissing, withDeclaredTransforms } from "./declared.js";
import { findDecimal, formatOf } from "./format.js";
import { findLayout, type Layout } from "./layout.js";
import { knownGeneMatrix } from "./omics.js";
import type { ReadSettings } from "./options.js";
import type { Grid, Row } from "./rows.js";
import { readSideways } from "./sideways.js";
import type { Source } from "./source.js";
import { readUpright } from "./upright.js";
import type { Watch } from "./watch.js";

function skippedLines({ preamble, namesEnd, bottom }: Layout, understood: number): Notice[] {
  const count = preamble.length + bottom - namesEnd - understood;
  const message = `Skipped ${counted(count, "line")} of titles, notes or units; the data starts below line ${bottom}.`;
  return count > 0 ? [{ code: "skipped-title", message, columns: [] }] : [];
}

/** From the file's lines, and the lines that its first rows take: a quoted cell may span several. */
function expectedRows({ head, bottom }: Layout, lines: number): number {
  const spanned = (head.at(-1)?.line ?? bottom) - (head[0]?.line ?? bottom) + 1;
  return Math.max(0, Math.ceil(((lines - bottom) * head.length) / spanned));
}

function rowsAbove(grid: Grid, bottom: number): Row[] {
  const rows: Row[] = [];
  for (const row of grid()) {
    if (row.line > bottom) break;
    rows.push(row);
  }
  return rows;
}

export async function readGrid(source: Source, settings: ReadSettings, watch: Watch): Promise<Table> {
  const matrix = knownGeneMatrix(source.grid);
  const grid = matrix?.grid ?? source.grid;
  const sideways = settings.transpose ?? !!matrix;
  const layout = findLayout(grid, matrix?.headerLine ?? source.headerLine ?? settings.header, sideways);
  const rows = matrix?.rows ?? expectedRows(layout, source.lines);
  refuseOversize(sideways ? layout.width : rows, sideways ? rows : layout.width);
  // Every pass over the rows finds the same faults and footers; the last one's are kept.
  let findings: Findings = { faults: [], notices: [], footer: [] };
  const body: Grid = () => {
    findings = { faults: [], notices: [], footer: [] };
    return dataRows(grid, layout, findings);
  };
  const decimal = settings.decimal ?? findDecimal(body, source.separator);
  const readWith = (codes: string[]): Promise<Table> => {
    const format = formatOf({ ...settings, missing: [...settings.missing, ...codes] }, decimal);
    return (sideways ? readSideways : readUpright)({ body, rows, watch }, layout, format);
  };
  const above = rowsAbove(grid, layout.bottom);
  const notes = above.filter(({ line }) => line < layout.top || line > layout.namesEnd);
  const codesAbove = declaredMissing(notes);
  let table = await readWith(codesAbove);
  const codes = declaredMissing([...notes, ...findings.footer]);
  if (codes.length > codesAbove.length) table = await readWith(codes);
  const declared = withDeclaredTransforms(table, above, layout);
  const columns = markDuplicates(declared.columns);
  if (findings.faults.length > 0) refuseAll([...findings.faults, ...faultsOf(columns)]);
  const message = `The file's notes say that ${codes.join(" or ")} marks a missing value, and so it does in every column.`;
  const notices = [
    ...source.notices,
    ...skippedLines(layout, declared === table ? 0 : 1),
    ...findings.notices,
    ...(codes.length > 0 ? [{ code: "declared-missing" as const, message, columns: [] }] : []),
    ...table.notices,
  ];
  return table.with({ columns, notices });
}
