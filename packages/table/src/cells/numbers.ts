import type { Cell, DecimalMark } from "./cell.js";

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
  const text = cell.normalize("NFKC").replace(/[−–]/g, "-").replace(CURRENCY, "").trim();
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

/** `Number` alone would also take "", "0x1F" and "0b1". */
function parsePlain(text: string): number {
  const hasRadix = text.charCodeAt(0) === 48 && text.charCodeAt(1) > 57;
  return text === "" || hasRadix ? Number.NaN : Number(text);
}

/** The finite number in a cell such as 1.5e3, "1,111.90", -0.31%, (4.20), $5 or 1.2M; otherwise NaN. */
export function parseNumber(cell: Cell, decimal: DecimalMark): number {
  let value: number;
  if (typeof cell === "number") value = cell;
  else {
    if (decimal === "point") value = parsePlain(cell);
    else value = cell.includes(".") ? Number.NaN : parsePlain(cell.replace(",", "."));
    if (Number.isNaN(value) && /\p{Nd}/u.test(cell)) value = parseFormatted(cell, decimal);
  }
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
