import { InputError, listed, quoted } from "@causeflow/core";
import readWorkbook from "read-excel-file/universal";
import { type Cell, toCell, UNSAVED_FORMULA } from "../cells/cell.js";
import { formatDuration } from "../cells/durations.js";
import { refuseOversize } from "../limits.js";
import { type Bytes, joinBytes } from "./bytes.js";
import type { Source } from "./source.js";
import type { Watch } from "./watch.js";
import { listSheets, marksOf, type SheetMarks } from "./worksheet.js";

/** A sheet with no more than this share of the largest one's cells holds notes or a key. */
const NOTES_SHARE = 0.1;
const DAY = 86_400_000;
/** Day 0 of the two calendars. A time of day is stored as a date on it, and a duration as one soon after. */
const EPOCHS = [Date.UTC(1899, 11, 30), Date.UTC(1904, 0, 1)];
const MAX_DURATION_DAYS = [60, 1];

interface Sheet {
  sheet: string;
  /** Undefined for a chart. */
  data?: unknown[][];
  isHidden: boolean;
  path: string;
}

function chooseSheet(sheets: Sheet[], wanted: string | undefined): Sheet | undefined {
  const names = listed(sheets.filter(({ data }) => data).map(({ sheet }) => sheet));
  if (wanted !== undefined) {
    const found = sheets.find(({ sheet }) => sheet === wanted) ?? sheets[Number(wanted) - 1];
    if (!found) throw new InputError(`There is no sheet ${quoted(wanted)}. The workbook has ${names}.`);
    if (!found.data) throw new InputError(`The sheet ${quoted(found.sheet)} is a chart. The tables are in ${names}.`);
    return found;
  }
  const shown = sheets.some(({ data, isHidden }) => data?.length && !isHidden)
    ? sheets.filter(({ isHidden }) => !isHidden)
    : sheets;
  const sizes = shown.map(({ data = [] }) => data.length * (data[0]?.length ?? 0));
  const tables = shown.filter((_, index) => sizes[index] > NOTES_SHARE * Math.max(...sizes));
  if (tables.length > 1) throw new InputError(`The workbook has several tables. Choose one of ${names} with --sheet.`);
  return tables[0];
}

/** As the sheet's CSV export has it: a time of day as 09:30:00, and a date to the millisecond. */
function cellOf(value: unknown): Cell {
  if (!(value instanceof Date)) return toCell(value) ?? "";
  // A fraction of a day is seldom exact, so 09:30 may come a millisecond short.
  const time = Math.round(value.getTime() / 10) * 10;
  const elapsed = EPOCHS.map((epoch) => time - epoch).find((ms, at) => ms >= 0 && ms < MAX_DURATION_DAYS[at] * DAY);
  return elapsed === undefined ? (toCell(new Date(time)) ?? "") : formatDuration(elapsed);
}

/** A cell that is merged downwards holds its value in each of its rows. Those merged across are titles and groups. */
function applyMarks(rows: Cell[][], { merged, unsaved, elapsed }: SheetMarks): void {
  const width = unsaved.reduce((most, [, column]) => Math.max(most, column + 1), rows[0]?.length ?? 0);
  refuseOversize(rows.length, width);
  for (const cells of rows) while (cells.length < width) cells.push("");
  for (const [row, column] of unsaved) if (rows[row]) rows[row][column] = UNSAVED_FORMULA;
  for (const [[row, column], days] of elapsed) if (rows[row]) rows[row][column] = formatDuration(days * DAY);
  for (const [[top, left], [bottom, right]] of merged) {
    if (left !== right || left >= width) continue;
    for (let row = top + 1; row <= bottom && row < rows.length; row++) rows[row][left] = rows[top][left];
  }
}

export async function workbookSource(bytes: Bytes, wanted: string | undefined, watch: Watch): Promise<Source> {
  const archive = joinBytes(bytes);
  const parsed = await watch.await(
    readWorkbook(archive.buffer).catch((cause: unknown) => {
      throw new InputError("The file is not a readable xlsx workbook. Save the table as xlsx or CSV.", { cause });
    }),
  );
  const listing = listSheets(archive);
  const sheets = parsed.map((sheet, at): Sheet => ({ ...listing[at], ...sheet }));
  const chosen = chooseSheet(sheets, wanted);
  const rows = chosen?.data?.map((row) => row.map(cellOf)) ?? [];
  if (chosen) applyMarks(rows, marksOf(archive, chosen.path));
  const message = `Read the sheet ${quoted(chosen?.sheet ?? "")}; --sheet chooses another.`;
  const hasOthers = wanted === undefined && sheets.filter(({ data }) => data).length > 1;
  return {
    *grid() {
      for (const [index, cells] of rows.entries()) yield { cells, line: index + 1 };
    },
    lines: rows.length,
    notices: hasOthers ? [{ code: "sheet", message, columns: [] }] : [],
  };
}
