import { cached, quoted } from "@causeflow/core";
import type { Column } from "../table.js";
import { type Cell, type CellFormat, isMissingNumber, isMissingText, type Locate } from "./cell.js";
import { parseNumber, splitUnit } from "./numbers.js";

/** Up to this many texts such as "1A" and "2B" are labels; more are measurements. */
const MAX_LABELS = 30;
const BOOLEAN = /^(true|false|yes|no)$/i;

export function textColumn(name: string, cells: readonly Cell[], { missing }: CellFormat): Column {
  // Beside "+", as in a receptor's status or a strand, "-" is a level.
  const hasSigns = cells.includes("+");
  const codeOfLevel = new Map<string, number>();
  const codeOfCell = new Map<Cell, number>();
  const codeOf = (cell: Cell): number => {
    if (missing.has(cell) || (isMissingText(cell) && !(hasSigns && cell === "-"))) return Number.NaN;
    const text = `${cell}`.normalize();
    const level = BOOLEAN.test(text) ? text.toLowerCase() : text;
    if (!codeOfLevel.has(level)) codeOfLevel.set(level, codeOfLevel.size);
    return codeOfLevel.get(level) as number;
  };
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) values[row] = cached(codeOfCell, cells[row], codeOf);
  return { name, type: "text", values, levels: [...codeOfLevel.keys()] };
}

/** A text column as numbers, if its cells are amounts with a unit, such as "12.5 kg". */
export function amountsFromText(column: Column, { decimal }: CellFormat, locate: Locate): Column | undefined {
  const { name, values: codes, levels = [] } = column;
  const parts = levels.map(splitUnit);
  const amounts = parts.map((part) => (part ? parseNumber(part.amount, decimal) : Number.NaN));
  const readable = amounts.filter((amount) => !Number.isNaN(amount));
  if (2 * readable.length <= levels.length) return undefined;
  const first = amounts.findIndex((amount) => !Number.isNaN(amount));
  const fits = (code: number): boolean => parts[code]?.unit === parts[first]?.unit && !Number.isNaN(amounts[code]);
  const stray = codes.findIndex((code) => !Number.isNaN(code) && !fits(code) && !isMissingNumber(levels[code]));
  const numbers: Column = { name, type: "number", values: codes.map((code) => amounts[code] ?? Number.NaN) };
  if (stray < 0) return numbers;
  const units = new Set(parts.map((part) => part?.unit));
  const areLabels = levels.length <= MAX_LABELS || (readable.every(Number.isInteger) && units.size > 3);
  if (areLabels) return undefined;
  const fault = `Column ${quoted(name)} holds amounts such as ${quoted(levels[first])}, but ${locate(stray)} has ${quoted(levels[codes[stray]])}. Use one unit throughout, or read the column as text with --text.`;
  return { ...numbers, fault };
}
