import { InputError } from "@causeflow/core";
import { type Cell, isMissingNumber } from "../cells/cell.js";
import { parseNumber } from "../cells/numbers.js";
import { isMonotone } from "../vectors.js";
import { hasWords, type Profile } from "./profile.js";
import type { Row } from "./rows.js";

/** So many numbers in order are names, such as wavelengths, and not in order by chance. */
const ORDERED_NAMES = 8;
const CORNER = /^(|genes?|samples?|names?|symbols?|ticker|country|(.*[_ .])?id(_ref)?)$/i;

function numberIn(cell: Cell): number {
  return parseNumber(typeof cell === "string" ? cell.replace(",", ".") : cell, "point");
}

/** Whether a first row of numbers names the columns, as gene numbers or years do, or is data like the `others`. */
export function isNumericHeader(row: Row, others: Row[], profile: Profile): boolean {
  const valuesIn = ({ cells }: Row): Cell[] => profile.valueColumns.map(({ position }) => cells[position] ?? "");
  const isCorner = ({ cells }: Row): boolean => CORNER.test(`${cells[0]}`);
  if (hasWords(row, profile)) return true;
  const cells = valuesIn(row).filter((cell) => cell !== "");
  if (isCorner(row) && !others.some(isCorner) && cells.every((cell) => !(numberIn(cell) % 1))) return true;
  if (new Set(cells).size < cells.length || cells.some(isMissingNumber)) return false;
  const numbers = Float64Array.from(cells, numberIn);
  if (!numbers.every(Number.isInteger)) return cells.length >= ORDERED_NAMES && isMonotone(numbers);
  const below = others.flatMap(valuesIn).filter((cell) => !isMissingNumber(cell));
  if (2 * below.filter((cell) => numberIn(cell) % 1).length > below.length) return true;
  throw new InputError(
    `Line ${row.line} holds numbers, as the rows below it do. If they are the column names, pass --header ${row.line}; if the file has none, pass --header 0.`,
  );
}
