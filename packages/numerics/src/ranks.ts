import { LRUCache } from "lru-cache";
import { withSorted } from "./sort.js";
import { normalQuantile } from "./tails.js";

/** How many of the ascending `sorted` are less than `value`. */
export function countBelow(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Ranks from 0, with ties given their mean rank. */
export function ranks(values: ArrayLike<number>): Float64Array {
  return withSorted(values, (sorted, order) => {
    const result = new Float64Array(order.length);
    for (let start = 0, end = 0; start < order.length; start = end) {
      do end++;
      while (end < order.length && sorted[end] === sorted[start]);
      for (let position = start; position < end; position++) result[order[position]] = (start + end - 1) / 2;
    }
    return result;
  });
}

function gridOf(count: number): Float64Array {
  const grid = new Float64Array(count);
  for (let low = 0; 2 * low + 1 < count; low++) {
    grid[low] = normalQuantile((low + 0.5) / count);
    grid[count - 1 - low] = -grid[low];
  }
  return grid;
}

/** Missing cells and samples give one table's columns many lengths. */
const grids = new LRUCache<number, Float64Array>({
  maxSize: 2 ** 21,
  sizeCalculation: ({ length }) => length + 1,
  memoMethod: gridOf,
});

/** The standard normal quantiles at (i + 0.5) / count. */
export function normalGrid(count: number): Readonly<Float64Array> {
  return grids.memo(count);
}

/** Each value's rank as a standard normal quantile. */
export function normalScores(values: ArrayLike<number>): Float64Array {
  const grid = normalGrid(values.length);
  const scores = ranks(values);
  for (let row = 0; row < scores.length; row++) {
    scores[row] = (grid[Math.floor(scores[row])] + grid[Math.ceil(scores[row])]) / 2;
  }
  return scores;
}

/** How many pairs of rows hold the same value. */
export function countTiedPairs(values: ArrayLike<number>): number {
  return withSorted(values, (sorted) => {
    let pairs = 0;
    for (let row = 1, run = 0; row < sorted.length; row++) {
      run = sorted[row] === sorted[row - 1] ? run + 1 : 0;
      pairs += run;
    }
    return pairs;
  });
}
