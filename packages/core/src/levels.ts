import { censusOf, commonestFirst, markLevel } from "./census.js";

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

/** Crossed groupings are not centred by one pass over each, but nearly so by a few. */
const CROSSED_PASSES = 6;

/** The rows' combinations of levels. Passes over these few cells stand for passes over all the rows. */
interface Cells {
  groupings: readonly Float64Array[];
  ofRow: Int32Array;
  count: number;
  /** For each grouping, each cell's level, and how many levels there are. */
  levels: { ofCell: Int32Array; count: number }[];
}

/** By the first grouping: one set of them centres thousands of columns. */
const knownCells = new WeakMap<Float64Array, Cells>();

function cellsOf(groupings: readonly Float64Array[]): Cells {
  const known = knownCells.get(groupings[0]);
  if (known?.groupings.length === groupings.length && known.groupings.every((codes, at) => codes === groupings[at]))
    return known;
  const ofRow = new Int32Array(groupings[0].length);
  const counts = groupings.map((codes) => codes.reduce((count, code) => (code >= count ? code + 1 : count), 1));
  let examples: number[] = [];
  for (const [at, codes] of groupings.entries()) {
    const cells = new Map<number, number>();
    examples = [];
    for (let row = 0; row < ofRow.length; row++) {
      const key = ofRow[row] * counts[at] + (codes[row] | 0);
      if (!cells.has(key)) cells.set(key, examples.push(row) - 1);
      ofRow[row] = cells.get(key) as number;
    }
  }
  const levels = groupings.map((codes, at) => ({
    ofCell: Int32Array.from(examples, (row) => codes[row]),
    count: counts[at],
  }));
  const cells = { groupings: [...groupings], ofRow, count: examples.length, levels };
  knownCells.set(groupings[0], cells);
  return cells;
}

/** Centres `values` in place within the levels of each grouping, which has whole codes from 0. Missing cells stay so. */
export function subtractLevelMeans(values: Float32Array | Float64Array, groupings: readonly Float64Array[]): void {
  if (groupings.length === 0) return;
  const { ofRow, count, levels } = cellsOf(groupings);
  const [totals, sizes, fitted] = [new Float64Array(count), new Int32Array(count), new Float64Array(count)];
  for (let row = 0; row < ofRow.length; row++) {
    if (Number.isNaN(values[row])) continue;
    totals[ofRow[row]] += values[row];
    sizes[ofRow[row]]++;
  }
  for (let pass = 0; pass < (groupings.length > 1 ? CROSSED_PASSES : 1); pass++) {
    for (const { ofCell, count: levelCount } of levels) {
      const [sums, counts] = [new Float64Array(levelCount), new Int32Array(levelCount)];
      for (let cell = 0; cell < count; cell++) {
        sums[ofCell[cell]] += totals[cell] - sizes[cell] * fitted[cell];
        counts[ofCell[cell]] += sizes[cell];
      }
      for (let cell = 0; cell < count; cell++) fitted[cell] += sums[ofCell[cell]] / counts[ofCell[cell]];
    }
  }
  for (let row = 0; row < ofRow.length; row++) values[row] -= fitted[ofRow[row]];
}
