// Tells levels that wander like a random walk from series that keep returning to their mean.
import { MIN_ROWS, present } from "@causeflow/core";
import { mean, quantile, ranks, variance } from "@causeflow/numerics";
import { isMonotone } from "@causeflow/read";
import type { KindedColumn } from "./frame.js";

/** A random walk's ratio, times its length, stays under this in all but a few runs in 1,000. */
const UNIT_ROOT_BOUND = 60;
/** In a short series, halfway between a walk's 0 and the 2 of independent rows. */
const MAX_RATIO = 1;
/** An autocorrelation of 0.99 is as good as a unit root, however long the series. */
const MIN_RATIO = 0.02;
/** The mean of a walk's ratio times its length. */
const WALK_MEAN = 12;
/** The mean of that over two or more walks stays under this; over series that are stationary it seldom gets there. */
const SEVERAL_WALKS_BOUND = 30;
/** A subject with fewer rows shows nothing of how it moves. */
const MIN_PIECE_ROWS = 6;
/** The far row is the nearer one in half of the rows of noise, and in under a fifth of those of a walk. */
const NOISE_SHARE = 0.35;
const STRIDE = 4;
/** Over four times the steps a walk moves twice as far; noise about a curve no further, and a smooth curve four times. */
const WALK_GROWTH = { least: 1.45, most: 2.7 };
/** From this length on, independent rows never pass for a walk, even among thousands of columns. */
const TELLING_ROWS = 100;

/** Von Neumann's ratio: the mean squared step over the variance, about 2 (1 - autocorrelation). */
function stepRatio(series: Float64Array): number {
  let sum = 0;
  for (let row = 1; row < series.length; row++) sum += (series[row] - series[row - 1]) ** 2;
  return sum / (series.length - 1) / variance(series);
}

/** The values without repeats of the one before, which a filled or a coarser series is full of. */
function movesOf(values: Float64Array): Float64Array {
  const series = present(values);
  let count = 0;
  for (let row = 0; row < series.length; row++)
    if (count === 0 || series[row] !== series[count - 1]) series[count++] = series[row];
  return series.subarray(0, count);
}

/**
 * Whether values in time order have a unit root, by Sargan and Bhargava's (1983) statistic. It is taken on ranks, which
 * neither an outlier nor a change of scale upsets, and in a panel it is averaged over the subjects.
 */
export function wanders(values: Float64Array, starts: Int32Array = Int32Array.of(0)): boolean {
  if (starts.length === 1 && values.length >= TELLING_ROWS && isPlainNoise(values)) return false;
  const pieces = Array.from(starts, (start, at) => movesOf(values.subarray(start, starts[at + 1]))).filter(
    ({ length }) => length >= MIN_PIECE_ROWS,
  );
  const rows = pieces.reduce((sum, { length }) => sum + length, 0);
  if (rows < MIN_ROWS) return false;
  const ratio = pieces.reduce((sum, piece) => sum + piece.length * stepRatio(ranks(piece)), 0) / rows;
  const bound = WALK_MEAN + (UNIT_ROOT_BOUND - WALK_MEAN) / Math.sqrt(pieces.length);
  return ratio < Math.min(MAX_RATIO, Math.max(MIN_RATIO, (bound * pieces.length) / rows));
}

/** Spares most columns a sort: in noise, the row before is no nearer than one from half the series away. */
function isPlainNoise(values: Float64Array): boolean {
  let [nearer, further] = [0, 0];
  const half = values.length >> 1;
  for (let row = 1; row < values.length; row++) {
    const step = Math.abs(values[row] - values[row - 1]);
    const leap = Math.abs(values[row] - values[(row + half) % values.length]);
    if (step > leap) nearer++;
    else if (step < leap) further++;
  }
  return nearer + further >= TELLING_ROWS / 2 && nearer > NOISE_SHARE * (nearer + further);
}

function typicalMove(series: Float64Array, steps: number): number {
  const moves = series.subarray(steps).map((value, row) => Math.abs(value - series[row]));
  return quantile(moves.sort(), 0.5);
}

/** Sorting a table also makes neighbouring rows alike, but only a walk's distance grows as the root of its steps. */
function growsLikeWalk(series: Float64Array, isSorted: boolean): boolean {
  const [near, middle, far] = [1, STRIDE, STRIDE ** 2].map((steps) => typicalMove(series, steps));
  const growths = [middle / near, far / middle];
  if (isSorted) return growths.every((growth) => growth > WALK_GROWTH.least && growth < WALK_GROWTH.most);
  return near > 0 && growths[0] > WALK_GROWTH.least;
}

/** The columns that wander in rows that nothing says are in time order, if there are `least` or more. */
export function undatedWalks(columns: KindedColumn[], least: number): KindedColumn[] {
  const smooth = columns.filter(({ values }) =>
    values.length < TELLING_ROWS ? stepRatio(present(values)) < MAX_RATIO : !isPlainNoise(values),
  );
  const isSorted = smooth.some(({ values }) => isMonotone(values));
  const wandering = smooth.filter(({ values }) => wanders(values) && !isMonotone(values));
  const growing = wandering.filter(({ values }) => growsLikeWalk(movesOf(values), isSorted));
  // A short walk often hides its growth by chance, so where half of the columns show it the others count too.
  const walks = !isSorted && 2 * growing.length >= wandering.length ? wandering : growing;
  const isTelling =
    walks.length >= least && (walks[0].values.length >= TELLING_ROWS || 3 * walks.length >= columns.length);
  if (!isTelling) return [];
  // Long memory passes for a unit root now and then, but not in every column that has it.
  const statistics = walks
    .map(({ values }) => movesOf(values))
    .map((series) => series.length * stepRatio(ranks(series)));
  return least === 1 || mean(statistics) < SEVERAL_WALKS_BOUND ? walks : [];
}
