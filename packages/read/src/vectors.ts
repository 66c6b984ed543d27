// Small operations on columns of numbers in which NaN marks a missing cell.
import { censusOf, gather, present, recoded, sequence } from "@causeflow/core";
import { dot, sortOrder, standardize } from "@causeflow/numerics";

export function countPresent(values: Float64Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) count++;
  return count;
}

/** The number of distinct values, counted no further than `limit`. */
export function countDistinct(values: Float64Array, limit = Number.POSITIVE_INFINITY): number {
  const seen = new Set<number>();
  // Small whole numbers, which fill the columns that must be read to their end, are looked up in one word.
  let small = 0;
  for (let row = 0; row < values.length && seen.size < limit; row++) {
    const value = values[row];
    const bit = (value & 31) === value ? 1 << value : 0;
    if (small & bit || Number.isNaN(value)) continue;
    small |= bit;
    seen.add(value);
  }
  return seen.size;
}

export function allDistinct(values: Float64Array): boolean {
  const seen = new Set<number>();
  return allPresent(values, (value) => seen.size < seen.add(value).size);
}

/** Whether every value that is there passes. */
export function allPresent(values: Float64Array, passes: (value: number) => boolean): boolean {
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row]) && !passes(values[row])) return false;
  return true;
}

/** Whether every value that is there is a whole number. */
export function allWhole(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] - Math.floor(values[row]) > 0) return false;
  return true;
}

/** Whether the values never fall, or never rise. */
export function isMonotone(values: Float64Array): boolean {
  const series = present(values);
  const direction = Math.sign(series[series.length - 1] - series[0]);
  return series.every((value, row) => row === 0 || [0, direction].includes(Math.sign(value - series[row - 1])));
}

/** The rows from the least value to the greatest, and then the missing ones. Ties keep their order. */
export function orderMissingLast(values: Float64Array): Int32Array {
  let rising = 1;
  while (rising < values.length && values[rising - 1] <= values[rising]) rising++;
  if (rising >= values.length) return sequence(values.length);
  if (!values.includes(Number.NaN)) return sortOrder(values);
  return sortOrder(values.map((value) => (Number.isNaN(value) ? Number.POSITIVE_INFINITY : value)));
}

/** The rows, of `count`, that pass. */
export function rowsWhere(count: number, passes: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (passes(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

/** Replaces each distinct value by 0, 1, 2... in order of first appearance. */
export function encode(values: Float64Array): Float64Array {
  return recoded(values, (_, place) => place);
}

/** How many rows hold each value. */
export function tally(values: Float64Array): Map<number, number> {
  const { levels, counts } = censusOf(values);
  return new Map(levels.map((level, at) => [level, counts[at]]));
}

/** Pearson's correlation over the rows that have both values; 0 if either is constant there. */
export function correlation(x: Float64Array, y: Float64Array): number {
  const rows = rowsWhere(x.length, (row) => !Number.isNaN(x[row] + y[row]));
  return dot(standardize(gather(x, rows)), standardize(gather(y, rows))) / rows.length || 0;
}

/** Whether rows of one group always agree. */
export function isFunctionOf(groups: Float64Array, values: Float64Array): boolean {
  const known = new Map<number, number>();
  return values.every((value, row) => {
    if (Number.isNaN(value)) return true;
    if (!known.has(groups[row])) known.set(groups[row], value);
    return known.get(groups[row]) === value;
  });
}
