/** A cell is trimmed text, or a number that its source already held as one. */
export type Cell = string | number;

export type DecimalMark = "point" | "comma";
export type DateOrder = "dmy" | "mdy" | "ymd";

/** How one source spells its cells. */
export interface CellFormat {
  decimal: DecimalMark;
  dateOrder?: DateOrder;
  /** Spellings of a missing cell beyond the usual ones, as text and as numbers. */
  missing: ReadonlySet<Cell>;
  /** Columns that are text whatever they hold. */
  text: ReadonlySet<string>;
}

export const PLAIN_FORMAT: CellFormat = { decimal: "point", missing: new Set(), text: new Set() };

/** Stands for a workbook's formula whose result was never saved, as when a script wrote it. */
export const UNSAVED_FORMULA = "=(no result)";

/** Says where a column's cell is in its source: "line 12". */
export type Locate = (row: number) => string;

const MISSING =
  /^(|""|n\/?a|n\.a\.?|<na>|-?nan|nat|null|\\n|\.{1,3}|-{1,3}|[–—*?]|#(n\/a( n\/a)?|na|nv|div\/0!|value!|ref!|num!|name\?|null!|(spill|calc|field|blocked|connect|busy|unknown|python)!|getting_data))$/i;
/** Among texts, these are levels like any other: a treatment may be "none". */
const MISSING_AMONG_NUMBERS = /^(none|nil|missing|undefined|nd|[+-]?(inf|infinity|∞)|\p{Sc}\s*-|-\s*\p{Sc})$/iu;

export function isMissingText(cell: Cell): boolean {
  return typeof cell === "number" ? !Number.isFinite(cell) : MISSING.test(cell);
}

export function isMissingNumber(cell: Cell): boolean {
  return isMissingText(cell) || (typeof cell === "string" && MISSING_AMONG_NUMBERS.test(cell));
}

/** A typed value as a cell, or undefined for a value that no cell can hold. */
export function toCell(value: unknown): Cell | undefined {
  if (typeof value === "number") return value;
  if (typeof value === "string") return value.trim();
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "boolean") return `${value}`;
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "" : value.toISOString();
  return value === null || value === undefined ? "" : undefined;
}
