// Small operations on columns of numbers in which NaN marks a missing cell.
import { sortOrder } from "@causeflow/numerics";

export function present(values: Float64Array): Float64Array {
  const kept = new Float64Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) kept[count++] = values[row];
  return kept.subarray(0, count);
}

export function countPresent(values: Float64Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) count++;
  return count;
}

/** The number of distinct values, counted no further than `limit`. */
export function countDistinct(values: Float64Array, limit = Number.POSITIVE_INFINITY): number {
  const seen = new Set<number>();
  for (let row = 0; row < values.length && seen.size < limit; row++) {
    if (!Number.isNaN(values[row])) seen.add(values[row]);
  }
  return seen.size;
}

export function allDistinct(values: Float64Array): boolean {
  return countDistinct(values) === countPresent(values);
}

/** Whether every value that is there passes. */
export function allPresent(values: Float64Array, passes: (value: number) => boolean): boolean {
  return values.every((value) => Number.isNaN(value) || passes(value));
}

/** Whether the values never fall, or never rise. */
export function isMonotone(values: Float64Array): boolean {
  const series = present(values);
  const direction = Math.sign(series[series.length - 1] - series[0]);
  return series.every((value, row) => row === 0 || [0, direction].includes(Math.sign(value - series[row - 1])));
}

/** The rows from the least value to the greatest, and then the missing ones. Ties keep their order. */
export function orderMissingLast(values: Float64Array): Int32Array {
  return sortOrder(values.map((value) => (Number.isNaN(value) ? Number.POSITIVE_INFINITY : value)));
}

/** The rows, of `count`, that pass. */
export function rowsWhere(count: number, passes: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (passes(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

/** 0, 1, 2... */
export function sequence(length: number): Int32Array {
  return rowsWhere(length, () => true);
}

/** Replaces each of a few distinct values by 0, 1, 2... in order of first appearance. */
export function encode(values: Float64Array): Float64Array {
  const levels: number[] = [];
  const codes = values.slice();
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    let code = 0;
    while (code < levels.length && levels[code] !== values[row]) code++;
    levels[code] = values[row];
    codes[row] = code;
  }
  return codes;
}
