import { asDoubles } from "./arithmetic.js";

/** A column's distinct values, in order of first appearance. */
export interface Census {
  levels: number[];
  /** The rows of each. */
  counts: number[];
  /** Each row's place among them; -1 if its cell is missing. */
  codes: Int32Array;
}

/** Whole numbers below this, as most codes are, are looked up in an array, which is several times quicker. */
const SMALL = 256;

/** Codes and counts the rows from `first` on, while they are small whole numbers that `small` knows. Gives the next row. */
function codeKnown(values: Float64Array, first: number, small: Int32Array, { codes, counts }: Census): number {
  let row = first;
  for (; row < values.length; row++) {
    const slot = values[row] & (SMALL - 1);
    const code = small[slot];
    if (slot !== values[row] || code < 0) break;
    codes[row] = code;
    counts[code]++;
  }
  return row;
}

export function censusOf(column: ArrayLike<number>): Census {
  const values = asDoubles(column);
  const small = new Int32Array(SMALL).fill(-1);
  const known = new Map<number, number>();
  const census: Census = { levels: [], counts: [], codes: new Int32Array(values.length) };
  const { levels, counts, codes } = census;
  for (let row = 0; row < codes.length; row = codeKnown(values, row + 1, small, census)) {
    const value = values[row];
    let code = known.get(value) ?? -1;
    if (code < 0 && !Number.isNaN(value)) {
      code = levels.push(value + 0) - 1;
      counts.push(0);
      known.set(value, code);
      if ((value & (SMALL - 1)) === value) small[value & (SMALL - 1)] = code;
    }
    codes[row] = code;
    if (code >= 0) counts[code]++;
  }
  return census;
}

/** The places of the levels, from the commonest to the rarest. */
export const commonestFirst = ({ counts }: Census): number[] =>
  [...counts.keys()].sort((a, b) => counts[b] - counts[a]);

/** Writes 1 into the rows of one level. */
export function markLevel<Column extends Float32Array | Float64Array>(
  column: Column,
  { codes }: Census,
  code: number,
): Column {
  for (let row = 0; row < codes.length; row++) column[row] = +(codes[row] === code);
  return column;
}

/**
 * Indicator columns for the commonest levels, `most` at the most, with zeros at missing cells. One level is always
 * left without a column, so that they are independent of a constant.
 */
export function indicatorColumns(codes: ArrayLike<number>, most: number): Float32Array[] {
  const census = censusOf(codes);
  return commonestFirst(census)
    .slice(0, Math.min(most, census.levels.length - 1))
    .map((code) => markLevel(new Float32Array(codes.length), census, code));
}

/** The number that each of a census's codes stands for. Missing cells are NaN. */
export function decoded(codes: Int32Array, numbers: Float64Array): Float64Array {
  const result = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >= 0) result[row] = numbers[codes[row]];
    else result[row] = Number.NaN;
  }
  return result;
}

/** The column with each distinct value replaced. Missing cells stay so. */
export function recoded(values: ArrayLike<number>, replace: (value: number, place: number) => number): Float64Array {
  const { levels, codes } = censusOf(values);
  return decoded(codes, new Float64Array(levels.map(replace)));
}
