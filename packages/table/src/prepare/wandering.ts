// Tells levels that wander like a random walk from series that keep returning to their mean.
import { MIN_ROWS } from "@causeflow/core";
import { quantile, ranks, variance } from "@causeflow/numerics";
import { isMonotone, present } from "../vectors.js";
import type { KindedColumn } from "./kinds.js";

/** A random walk's ratio, times its length, stays under this in all but a few runs in 1,000. */
const UNIT_ROOT_BOUND = 60;
/** In a short series, halfway between a walk's 0 and the 2 of independent rows. */
const MAX_RATIO = 1;
/** An autocorrelation of 0.97 misleads a test as a unit root does, however long the series. */
const MIN_RATIO = 0.06;
/** Beside columns that mostly wander, a borderline one very likely does too. */
const PEER_ALLOWANCE = 1.5;
/** An autocorrelation of 0.5, from which tests raise clearly more false alarms. */
const PERSISTENT_RATIO = 1;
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

/** The ratio on ranks, which neither an outlier nor a change of scale upsets, and its bound for a unit root. */
function measure({ values }: KindedColumn): { ratio: number; bound: number } {
  const series = present(values);
  return {
    ratio: series.length < MIN_ROWS ? Number.NaN : stepRatio(ranks(series)),
    bound: Math.min(MAX_RATIO, Math.max(MIN_RATIO, UNIT_ROOT_BOUND / series.length)),
  };
}

/** Sorts continuous columns in time order by Sargan and Bhargava's (1983) unit-root statistic, taken on ranks. */
export function classifySeries(columns: KindedColumn[]): { wandering: KindedColumn[]; persistent: KindedColumn[] } {
  const measures = columns.map(measure);
  const mostWander = 2 * measures.filter(({ ratio, bound }) => ratio < bound).length > columns.length;
  const wanders = measures.map(({ ratio, bound }) => ratio < bound * (mostWander ? PEER_ALLOWANCE : 1));
  return {
    wandering: columns.filter((_, index) => wanders[index]),
    persistent: columns.filter((_, index) => !wanders[index] && measures[index].ratio < PERSISTENT_RATIO),
  };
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
  const smooth = columns.filter(({ values }) => stepRatio(present(values)) < MAX_RATIO);
  const isSorted = smooth.some(({ values }) => isMonotone(values));
  const wandering = classifySeries(smooth).wandering.filter(({ values }) => !isMonotone(present(values)));
  const growing = wandering.filter(({ values }) => growsLikeWalk(present(values), isSorted));
  // A short walk often hides its growth by chance, so where half of the columns show it the others count too.
  const walks = !isSorted && 2 * growing.length >= wandering.length ? wandering : growing;
  const isTelling =
    walks.length >= least && (walks[0].values.length >= TELLING_ROWS || 3 * walks.length >= columns.length);
  return isTelling ? walks : [];
}
