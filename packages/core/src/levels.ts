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
/** The passes end once the other groupings explain less than this share of what is left. */
const SETTLED = 1e-6;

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

/** Adds to each cell's fit the mean of what its level has left, and returns the sum of squares that this explains. */
function addLevelMeans(
  fitted: Float64Array,
  totals: Float64Array,
  sizes: Int32Array,
  { ofCell, count }: Cells["levels"][number],
): number {
  const [means, counts]: number[][] = [new Array(count).fill(0), new Array(count).fill(0)];
  for (let cell = 0; cell < fitted.length; cell++) {
    means[ofCell[cell]] += totals[cell] - sizes[cell] * fitted[cell];
    counts[ofCell[cell]] += sizes[cell];
  }
  let explained = 0;
  for (let level = 0; level < count; level++) {
    means[level] /= counts[level] || 1;
    explained += counts[level] * means[level] * means[level];
  }
  for (let cell = 0; cell < fitted.length; cell++) fitted[cell] += means[ofCell[cell]];
  return explained;
}

/** Centres `values` in place within the levels of each grouping, which has whole codes from 0. Missing cells stay so. */
export function subtractLevelMeans(values: Float32Array | Float64Array, groupings: readonly Float64Array[]): void {
  if (groupings.length === 0) return;
  const { ofRow, count, levels } = cellsOf(groupings);
  const [totals, sizes, fitted] = [new Float64Array(count), new Int32Array(count), new Float64Array(count)];
  let energy = 0;
  for (let row = 0; row < ofRow.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    totals[ofRow[row]] += value;
    sizes[ofRow[row]]++;
    energy += value * value;
  }
  const turns = groupings.length > 1 ? CROSSED_PASSES * groupings.length : 1;
  for (let turn = 0, quiet = 0; turn < turns && (turn < levels.length || quiet < levels.length - 1); turn++) {
    const moved = addLevelMeans(fitted, totals, sizes, levels[turn % levels.length]);
    energy -= moved;
    quiet = moved < SETTLED * energy ? quiet + 1 : 0;
  }
  for (let row = 0; row < ofRow.length; row++) values[row] -= fitted[ofRow[row]];
}
