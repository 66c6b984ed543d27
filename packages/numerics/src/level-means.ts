// Centring within the levels of one grouping of the rows, or of several that cross.
import { withPanels } from "./kernels.js";
import type { Panel } from "./panel.js";
import { gram } from "./panel-math.js";
import { RowGroups } from "./row-groups.js";

/** Crossed groupings are not centred by one pass over each. Batches that share only their controls need this many. */
const CROSSED_PASSES = 20;
/** The passes end once the other groupings explain less than this share of what is left. */
const SETTLED = 1e-6;

/** The rows' combinations of levels. Passes over these few cells stand for passes over all the rows. */
interface Cells {
  groupings: readonly Float64Array[];
  ofRow: Int32Array;
  sizes: Int32Array;
  /** For each grouping, each cell's level, and how many levels there are. */
  levels: { ofCell: Int32Array; count: number }[];
}

/** By the first grouping: one set of them centres thousands of columns. */
const knownCells = new WeakMap<Float64Array, Cells[]>();
const SETS_KEPT = 4;

/** Splits each row's cell by its level, one of `count`, and returns a row of each new cell. */
function splitCells(ofRow: Int32Array, codes: Float64Array, count: number): number[] {
  const [cells, examples] = [new Map<number, number>(), [] as number[]];
  for (let row = 0; row < ofRow.length; row++) {
    const key = ofRow[row] * count + (codes[row] | 0);
    if (!cells.has(key)) cells.set(key, examples.push(row) - 1);
    ofRow[row] = cells.get(key) as number;
  }
  return examples;
}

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
  for (const [at, codes] of groupings.entries()) examples = splitCells(ofRow, codes, counts[at]);
  const sizes = new Int32Array(examples.length);
  for (let row = 0; row < ofRow.length; row++) sizes[ofRow[row]]++;
  const levels = groupings.map((codes, at) => ({
    ofCell: Int32Array.from(examples, (row) => codes[row]),
    count: counts[at],
  }));
  const cells = { groupings: [...groupings], ofRow, sizes, levels };
  knownCells.set(groupings[0], [cells, ...known].slice(0, SETS_KEPT));
  return cells;
}

/** Each level's mean and its number of rows, reused from pass to pass. */
let scratch = { means: new Float64Array(0), rows: new Float64Array(0) };

/** Moves the mean of what each level has `left` into its cells' `effects`, and returns the sum of squares that this explains. */
function moveLevelMeans(
  left: Float64Array,
  sizes: Int32Array,
  { ofCell, count }: Cells["levels"][number],
  effects?: Float64Array,
): number {
  if (scratch.means.length < count) scratch = { means: new Float64Array(count), rows: new Float64Array(count) };
  const means = scratch.means.fill(0, 0, count);
  const rows = scratch.rows.fill(0, 0, count);
  for (let cell = 0; cell < left.length; cell++) {
    means[ofCell[cell]] += left[cell];
    rows[ofCell[cell]] += sizes[cell];
  }
  let explained = 0;
  for (let level = 0; level < count; level++) {
    means[level] /= rows[level] || 1;
    explained += rows[level] * means[level] * means[level];
  }
  for (let cell = 0; cell < left.length; cell++) left[cell] -= sizes[cell] * means[ofCell[cell]];
  if (effects) for (let cell = 0; cell < left.length; cell++) effects[cell] += means[ofCell[cell]];
  return explained;
}

/** What the levels add to each cell, given the cells' totals, which it uses up, and the sum of squares. */
function effectsOf(
  { levels }: Cells,
  totals: Float64Array,
  sizes: Int32Array,
  whole: number,
  spared = 0,
): Float64Array {
  const effects = new Float64Array(totals.length);
  const turns = levels.length > 1 ? CROSSED_PASSES * levels.length : 1;
  let energy = whole;
  for (let turn = 0, quiet = 0; turn < turns && (turn < levels.length || quiet < levels.length - 1); turn++) {
    const at = turn % levels.length;
    const moved = moveLevelMeans(totals, sizes, levels[at], at < spared ? undefined : effects);
    energy -= moved;
    quiet = moved < SETTLED * energy ? quiet + 1 : 0;
  }
  return effects;
}

/**
 * Centres `values` in place within the levels of each grouping, which has whole codes from 0. Missing cells stay so.
 * What the first `spared` groupings add is fitted with the rest, but left in.
 */
export function subtractLevelMeans(values: Float64Array, groupings: readonly Float64Array[], spared = 0): void {
  if (groupings.length <= spared) return;
  const cells = cellsOf(groupings);
  const [totals, sizes] = [new Float64Array(cells.sizes.length), new Int32Array(cells.sizes.length)];
  const energy = addUp(values, cells.ofRow, totals, sizes);
  takeOut(values, cells.ofRow, effectsOf(cells, totals, sizes, energy, spared));
}

/** The same for each column of a panel. */
export function centreWithin(panel: Panel, groupings: readonly Float64Array[]): void {
  const cells = cellsOf(groupings);
  withPanels(() => {
    const groups = new RowGroups(cells.ofRow, cells.sizes.length);
    for (const [at, totals] of groups.sumsOf(panel).entries()) {
      const column = panel.slice(at, at + 1);
      groups.subtract(column, effectsOf(cells, totals, cells.sizes, gram(column)[0]));
    }
  });
}

/** Adds each value to its cell's total and size, and returns the sum of squares. */
function addUp(values: Float64Array, cells: Int32Array, totals: Float64Array, sizes: Int32Array): number {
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

function takeOut(values: Float64Array, cells: Int32Array, effects: Float64Array): void {
  for (let row = 0; row < cells.length; row++) values[row] -= effects[cells[row]];
}
