import { countTiedPairs, type Random, withSorted } from "@causeflow/numerics";

export function distinctValues(sorted: Float64Array): Float64Array {
  const distinct = new Float64Array(sorted.length);
  let count = 0;
  for (let row = 0; row < sorted.length; row++)
    if (row === 0 || sorted[row] > sorted[row - 1]) distinct[count++] = sorted[row];
  return distinct.subarray(0, count);
}

/** How far each row may spread; 0 for one that is tied with no other, or with all. */
function tieWidths(sorted: Float64Array, order: Int32Array, maxDensity: number): Float64Array {
  const { length } = sorted;
  const widths = new Float64Array(length);
  for (let start = 0, end = 0; start < length; start = end) {
    do end++;
    while (end < length && sorted[end] === sorted[start]);
    if (end - start === 1 || end - start === length) continue;
    const below = start > 0 ? sorted[start] - sorted[start - 1] : Infinity;
    const above = end < length ? sorted[end] - sorted[start] : Infinity;
    const width = Math.max(Math.min(below, above), (end - start) / length / maxDensity);
    for (let at = start; at < end; at++) widths[order[at]] = width;
  }
  return widths;
}

/**
 * Undoes rounding: each tied value moves at random within half the gap to its nearer neighbour. A value that
 * many rows share, such as a zero, spreads further if that is needed to stay under `maxDensity`.
 */
export function spreadTies(values: Float64Array, random: Random, maxDensity = Infinity): Float64Array {
  const widths = withSorted(values, (sorted, order) => tieWidths(sorted, order, maxDensity));
  const spread = values.slice();
  for (let row = 0; row < spread.length; row++)
    if (widths[row] > 0) spread[row] += widths[row] * random.between(-0.5, 0.5);
  return spread;
}

/** The chance that two different rows hold the same value. */
export function tieChance(values: Float64Array): number {
  return (2 * countTiedPairs(values)) / (values.length * (values.length - 1));
}
