import type { Cell, DecimalMark } from "./cell.js";

const [MINUS, POINT, COMMA, ZERO, NINE] = [..."-.,09"].map((character) => character.charCodeAt(0));
/** A double holds any whole number of this many digits. */
const EXACT_DIGITS = 15;
/** `Number` alone would also take "", "0x1F" and "Infinity". */
const PLAIN = { point: /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i, comma: /^-?\d+(,\d+)?(e[+-]?\d+)?$/i };
/** Thousands come in threes, or in India's twos before a last three. */
const MAGNITUDE = {
  point: /^(?:(?:\d+|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  comma: /^(?:(?:\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?|,\d+)(?:e[+-]?\d+)?$/i,
};
const NOT_DIGITS = { point: /[, '’]/g, comma: /[. '’]/g };
const CURRENCY = /(?:US|[ACR])?\p{Sc}/u;
const SIGNED = /^(?:\((.+)\)|-(.+)|(.+)-)$/;
const POWER_OF_SUFFIX = new Map([
  ["%", -2],
  ["k", 3],
  ["K", 3],
  ["M", 6],
  ["B", 9],
]);

function parseFormatted(cell: string, decimal: DecimalMark): number {
  const text = cell
    .replace(/[\s\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(CURRENCY, "")
    .trim();
  // A percent sign may stand inside or outside the brackets of a negative number.
  const signed = SIGNED.exec(text.replace(/\)\s*%$/, "%)"));
  const unsigned = (signed ? (signed[1] ?? signed[2] ?? signed[3]) : text.replace(/^\+/, "")).trim();
  const power = POWER_OF_SUFFIX.get(unsigned.slice(-1));
  const digits = power ? unsigned.slice(0, -1).trimEnd() : unsigned;
  if (!MAGNITUDE[decimal].test(digits)) return Number.NaN;
  const plain = digits.replace(NOT_DIGITS[decimal], "").replace(",", ".");
  // Shifting the exponent gives exactly the number that 0.0031 would, where dividing 0.31 by 100 might not.
  return (signed ? -1 : 1) * Number(power ? `${plain}e${power}` : plain);
}

/**
 * A cell such as -12.375, or NaN. Nearly all cells are like that, and this reads them several times faster than
 * `Number`. The result is the same: both the digits and the power of ten are exact, so only the division rounds.
 */
function parseShort(text: string, mark: number): number {
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  if (text.length - start > EXACT_DIGITS) return Number.NaN;
  let digits = 0;
  let scale = 0;
  for (let position = start; position < text.length; position++) {
    const code = text.charCodeAt(position);
    if (code >= ZERO && code <= NINE) {
      digits = 10 * digits + (code - ZERO);
      scale *= 10;
    } else if (code === mark && scale === 0 && position > start) scale = 1;
    else return Number.NaN;
  }
  return text.length === start ? Number.NaN : (start ? -digits : digits) / (scale || 1);
}

function parseText(cell: string, decimal: DecimalMark): number {
  const short = parseShort(cell, decimal === "point" ? POINT : COMMA);
  if (!Number.isNaN(short) || cell === "") return short;
  // Full precision, as pandas and R write it. With a point, nothing that `Number` takes is hexadecimal or infinite.
  const long = decimal === "point" && cell.includes(".") ? Number(cell) : Number.NaN;
  if (!Number.isNaN(long)) return long;
  if (PLAIN[decimal].test(cell)) return Number(decimal === "point" ? cell : cell.replace(",", "."));
  return /\p{Nd}/u.test(cell) ? parseFormatted(cell, decimal) : Number.NaN;
}

/** The finite number in a cell such as 1.5e3, "1,111.90", -0.31%, (4.20), $5 or 1.2M; otherwise NaN. */
export function parseNumber(cell: Cell, decimal: DecimalMark): number {
  const value = typeof cell === "number" ? cell : parseText(cell, decimal);
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Whether a cell is a number under either decimal mark. */
export function isNumber(cell: Cell): boolean {
  return !Number.isNaN(parseNumber(cell, "point")) || !Number.isNaN(parseNumber(cell, "comma"));
}

/** The parts of a cell such as "12.5 kg" or "USD 40". */
export function splitUnit(cell: string): { amount: string; unit: string } | undefined {
  const after = /^([^\p{L}]*\d)\s*([\p{L}°℃][\p{L}°/²³.]{0,11}[23]?)$/u.exec(cell);
  if (after) return { amount: after[1], unit: after[2] };
  const before = /^([A-Z]{3}) ([^\p{L}]*\d[.,]\d+)$/u.exec(cell);
  return before ? { amount: before[2], unit: before[1] } : undefined;
}
