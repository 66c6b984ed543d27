// Reads a table that has one variable in each column.
import type { Notice } from "@causeflow/core";
import { noticeAbout } from "@causeflow/core";
import { type Cell, type CellFormat, isMissingNumber, type Locate } from "../cells/cell.js";
import { ColumnScan, columnOf, columnOfWords } from "../cells/column.js";
import { parseNumber } from "../cells/numbers.js";
import { refuseOversize } from "../limits.js";
import { type Column, Table } from "../table.js";
import { allDistinct, countPresent } from "../vectors.js";
import type { Layout } from "./layout.js";
import type { Body } from "./rows.js";

/** A map holds about 16 million keys at most, and texts so many are not repeats anyway. */
const MAX_KNOWN = 1e6;
/** Enough rows to foresee which columns hold text. */
const PROBED_ROWS = 20;

/** Keeps the cells of a few columns in `kept`, with each distinct text stored once. */
function createCollector(positions: number[], kept: Map<number, Cell[]>): (cells: Cell[]) => void {
  const columns = positions.map((): Cell[] => []);
  for (const [at, position] of positions.entries()) kept.set(position, columns[at]);
  const known = new Map<Cell, Cell>();
  return (cells) => {
    for (let at = 0; at < positions.length; at++) {
      const cell = cells[positions[at]];
      const twin = known.get(cell);
      if (twin === undefined && known.size < MAX_KNOWN) known.set(cell, cell);
      columns[at].push(twin ?? cell);
    }
  };
}

/** Gives the line of each row. */
async function eachRow({ body, rows, watch }: Body, width: number, visit: (cells: Cell[]) => void): Promise<number[]> {
  const lines: number[] = [];
  for (const { cells, line } of body()) {
    refuseOversize(lines.push(line), width);
    visit(cells);
    if (watch.isDue()) await watch.reach(lines.length / rows);
  }
  return lines;
}

/** Labels with no heading name the rows, unless they are dates. */
export function withRowLabels(
  labels: readonly Cell[],
  columns: Column[],
  format: CellFormat,
  locate: Locate,
): { columns: Column[]; rowNames: string[] } {
  const name = ["date", "row date"].find((free) => columns.every((column) => column.name !== free)) ?? "";
  // Typed with no name, or any five-digit sample numbers would pass for a spreadsheet's serial days.
  const dates = columnOf("", labels, format, locate);
  const areYears =
    dates.type === "number" && dates.values.every((year) => year >= 1500 && year < 2300) && allDistinct(dates.values);
  return {
    columns: dates.type === "date" || areYears ? [{ ...dates, name }, ...columns] : columns,
    rowNames: labels.map(String),
  };
}

/** The columns that start with labels or text. Their cells are kept at once, which spares a second pass. */
function likelyTexts({ head, names: header }: Layout, names: string[], { decimal, text }: CellFormat): number[] {
  const probed = head.slice(0, PROBED_ROWS);
  const isWord = (cell: Cell = ""): boolean => Number.isNaN(parseNumber(cell, decimal)) && !isMissingNumber(cell);
  return [...names.keys()].filter(
    (position) =>
      (position === 0 && header?.[0] === "") ||
      text.has(names[position]) ||
      2 * probed.filter(({ cells }) => isWord(cells[position])).length > probed.length,
  );
}

export async function readUpright(body: Body, layout: Layout, format: CellFormat): Promise<Table> {
  const { width, names: header } = layout;
  const isUnnamed = (position: number): boolean => !header?.[position];
  const names = Array.from({ length: width }, (_, position) => header?.[position] || `V${position + 1}`);
  const scans = names.map((name) => new ColumnScan(name, format, body.rows));
  const cells = new Map<number, Cell[]>();
  const collect = createCollector(likelyTexts(layout, names, format), cells);
  const lines = await eachRow({ ...body, watch: body.watch.part(0, 0.9) }, width, (row) => {
    for (let position = 0; position < width; position++) scans[position].add(row[position]);
    collect(row);
  });
  const locate: Locate = (row) => `line ${lines[row]}`;
  const scanned = scans.map((scan) => scan.finish(locate));
  const used = names
    .map((_, position) => position)
    .filter((position) => !isUnnamed(position) || !scanned[position] || countPresent(scanned[position].values) > 0);
  const labelled = header && used.length > 0 && isUnnamed(used[0]) ? used.shift() : undefined;
  const asText = used.filter((position) => !scanned[position]);
  const unforeseen = [...(labelled === undefined ? [] : [labelled]), ...asText].filter(
    (position) => !cells.has(position),
  );
  if (unforeseen.length > 0)
    await eachRow({ ...body, watch: body.watch.part(0.9, 1) }, width, createCollector(unforeseen, cells));
  const columns = used.map(
    (position) => scanned[position] ?? columnOfWords(names[position], cells.get(position) ?? [], format, locate),
  );
  const lead = header ? "Columns with no name were given one" : "The file has no header, so its columns were named";
  const notices: Notice[] = noticeAbout(
    "unnamed-columns",
    lead,
    used.filter(isUnnamed).map((position) => names[position]),
  );
  if (labelled === undefined) return new Table(columns, notices);
  const table = withRowLabels(cells.get(labelled) ?? [], columns, format, locate);
  if (table.columns === columns) {
    notices.push({
      code: "row-names",
      message: "The first column has no name, and is taken to name the rows.",
      columns: [],
    });
  }
  return new Table(table.columns, notices, table.rowNames);
}
