// Works out how a file spells its numbers and its missing cells.
import { InputError, quoted } from "@causeflow/core";
import type { Cell, CellFormat, DecimalMark } from "../cells/cell.js";
import { isNumber, parseNumber } from "../cells/numbers.js";
import type { ReadSettings } from "./options.js";
import type { Grid } from "./rows.js";

/** Enough cells that a few slips cannot outvote the rest. */
const DECISIVE_CELLS = 200;
/** A whole matrix may be of cells like 9.125, which tell nothing and are slow to read as thousands. */
const POINT_BEFORE_THREE = /^-?[1-9]\d{0,2}\.\d{3}$/;

/** The mark that most of the telling cells use: 0.5 and 1,234.5 tell, and 1,234 does not. */
export function findDecimal(body: Grid, separator: string | undefined): DecimalMark {
  const votes = { point: 0, comma: 0 };
  let doubtful: { cell: string; line: number } | undefined;
  for (const { cells, line } of body()) {
    for (const cell of cells) {
      if (typeof cell === "number" || !(cell.includes(".") || cell.includes(","))) continue;
      if (separator !== ";" && POINT_BEFORE_THREE.test(cell)) continue;
      const [withPoint, withComma] = [parseNumber(cell, "point"), parseNumber(cell, "comma")];
      if (Number.isNaN(withPoint) !== Number.isNaN(withComma)) votes[Number.isNaN(withPoint) ? "comma" : "point"]++;
      // A file with commas between its cells has points in its numbers; elsewhere only a semicolon makes 1.234 doubtful.
      else if (!Number.isNaN(withPoint) && (cell.includes(",") ? separator !== "," : separator === ";")) {
        doubtful ??= { cell, line };
      }
    }
    if (votes.point + votes.comma >= DECISIVE_CELLS) break;
  }
  if (doubtful && votes.point === votes.comma) {
    throw new InputError(
      `Line ${doubtful.line} has ${quoted(doubtful.cell)}, whose mark may be for decimals or for thousands. Pass --decimal point or --decimal comma.`,
    );
  }
  return votes.comma > votes.point ? "comma" : "point";
}

export function formatOf(settings: ReadSettings, decimal: DecimalMark): CellFormat {
  const spellings = settings.missing.map((spelling) => spelling.trim());
  const numbers = spellings.filter(isNumber).map((spelling) => parseNumber(spelling.replace(",", "."), "point"));
  const missing = new Set<Cell>([...spellings, ...numbers.filter(Number.isFinite)]);
  return { decimal, dateOrder: settings.dateOrder, missing, text: new Set(settings.text) };
}
