// Columns with missing cells, which are NaN.

import { indicatorColumns, present } from "@causeflow/core";
import { withSorted } from "@causeflow/numerics";

export type Column = Float32Array | Float64Array;

/** Columns of the observed cells alone, put back among the missing cells of `values`. */
export function amongMissing(values: Float64Array, column: ArrayLike<number>): Float64Array {
  const result = values.slice();
  for (let row = 0, next = 0; row < values.length; row++) if (!Number.isNaN(values[row])) result[row] = column[next++];
  return result;
}

/** `change` of the observed cells. */
export function onObserved(values: Float64Array, change: (observed: Float64Array) => Float64Array): Float64Array {
  if (values.length > 0 && !values.includes(Number.NaN)) return change(values.slice());
  const observed = present(values);
  return observed.length > 0 ? amongMissing(values, change(observed)) : values;
}

/** An indicator of each of the commonest levels but one. */
export function indicatorsOf(codes: Float64Array, most: number): Float64Array[] {
  return indicatorColumns(present(codes), most).map((column) => amongMissing(codes, column));
}

export function zeroFilled(values: Float64Array): Float64Array {
  const result = values.slice();
  for (let row = 0; row < result.length; row++) if (Number.isNaN(result[row])) result[row] = 0;
  return result;
}

export function times(a: Float64Array, b?: Float64Array): Float64Array {
  const result = a.slice();
  if (b) for (let row = 0; row < a.length; row++) result[row] *= b[row];
  return result;
}

/** Whole codes from 0, one for each distinct value. */
export function codesOf(values: Float64Array): Float64Array {
  return withSorted(values, (sorted, order) => {
    const codes = new Float64Array(values.length);
    for (let at = 1; at < order.length; at++) {
      const isSame = sorted[at] === sorted[at - 1] || Number.isNaN(sorted[at - 1]);
      codes[order[at]] = codes[order[at - 1]] + Number(!isSame);
    }
    return codes;
  });
}

/** Whether the column never differs between two rows of one group, although some groups have several rows. */
export function isFixedWithin(values: Float64Array, groups: Float64Array): boolean {
  const seen = new Map<number, number>();
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    if ((seen.get(groups[row]) ?? values[row]) !== values[row]) return false;
    seen.set(groups[row], values[row]);
    count++;
  }
  return count > 1.5 * seen.size;
}
