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

export function censusOf(values: ArrayLike<number>): Census {
  const [small, others] = [new Int32Array(SMALL).fill(-1), new Map<number, number>()];
  const census: Census = { levels: [], counts: [], codes: new Int32Array(values.length) };
  const { levels, counts, codes } = census;
  for (let row = 0; row < codes.length; row++) {
    const value = values[row];
    const isSmall = (value & (SMALL - 1)) === value;
    let code = isSmall ? small[value | 0] : (others.get(value) ?? -1);
    if (code < 0 && !Number.isNaN(value)) {
      code = levels.push(value + 0) - 1;
      counts.push(0);
      if (isSmall) small[value | 0] = code;
      else others.set(value, code);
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

/** The column with each distinct value replaced. Missing cells stay so. */
export function recoded(values: ArrayLike<number>, replace: (value: number, place: number) => number): Float64Array {
  const { levels, codes } = censusOf(values);
  const [numbers, result] = [new Float64Array(levels.map(replace)), new Float64Array(codes.length)];
  for (let row = 0; row < codes.length; row++) result[row] = codes[row] < 0 ? Number.NaN : numbers[codes[row]];
  return result;
}
