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

/** Crossed groupings are not centred by one pass over each. Batches that share only their controls need this many. */
const CROSSED_PASSES = 20;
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
const knownCells = new WeakMap<Float64Array, Cells[]>();
const SETS_KEPT = 4;

function cellsOf(groupings: readonly Float64Array[]): Cells {
  const known = knownCells.get(groupings[0]) ?? [];
  const same = known.find(
    (cells) =>
      cells.groupings.length === groupings.length && cells.groupings.every((codes, at) => codes === groupings[at]),
  );
  if (same) return same;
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
  knownCells.set(groupings[0], [cells, ...known].slice(0, SETS_KEPT));
  return cells;
}

/** Moves the mean of what each level has `left` into its cells' `effects`, and returns the sum of squares that this explains. */
function moveLevelMeans(
  left: Float64Array,
  sizes: Int32Array,
  { ofCell, count }: Cells["levels"][number],
  effects?: Float64Array,
): number {
  const means: number[] = new Array(count).fill(0);
  const counts: number[] = new Array(count).fill(0);
  for (let cell = 0; cell < left.length; cell++) {
    means[ofCell[cell]] += left[cell];
    counts[ofCell[cell]] += sizes[cell];
  }
  let explained = 0;
  for (let level = 0; level < count; level++) {
    means[level] /= counts[level] || 1;
    explained += counts[level] * means[level] * means[level];
  }
  for (let cell = 0; cell < left.length; cell++) left[cell] -= sizes[cell] * means[ofCell[cell]];
  if (effects) for (let cell = 0; cell < left.length; cell++) effects[cell] += means[ofCell[cell]];
  return explained;
}

/**
 * Centres `values` in place within the levels of each grouping, which has whole codes from 0. Missing cells stay so.
 * What the first `spared` groupings add is fitted with the rest, but left in.
 */
export function subtractLevelMeans(
  values: Float32Array | Float64Array,
  groupings: readonly Float64Array[],
  spared = 0,
): void {
  if (groupings.length <= spared) return;
  const { ofRow, count, levels } = cellsOf(groupings);
  const [totals, sizes, effects] = [new Float64Array(count), new Int32Array(count), new Float64Array(count)];
  let energy = addUp(values, ofRow, totals, sizes);
  const turns = groupings.length > 1 ? CROSSED_PASSES * groupings.length : 1;
  for (let turn = 0, quiet = 0; turn < turns && (turn < levels.length || quiet < levels.length - 1); turn++) {
    const at = turn % levels.length;
    const moved = moveLevelMeans(totals, sizes, levels[at], at < spared ? undefined : effects);
    energy -= moved;
    quiet = moved < SETTLED * energy ? quiet + 1 : 0;
  }
  takeOut(values, ofRow, effects);
}

/** Adds each value to its cell's total and size, and returns the sum of squares. */
function addUp(values: ArrayLike<number>, cells: Int32Array, totals: Float64Array, sizes: Int32Array): number {
  let energy = 0;
  for (let row = 0; row < cells.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    totals[cells[row]] += value;
    sizes[cells[row]]++;
    energy += value * value;
  }
  return energy;
}

function takeOut(values: Float32Array | Float64Array, cells: Int32Array, effects: Float64Array): void {
  for (let row = 0; row < cells.length; row++) values[row] -= effects[cells[row]];
}
