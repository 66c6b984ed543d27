// How far each condition moves one variable, through all paths. The levels that leave it alone give its centre and
// its spread, so this needs no control, and no more than one row a level.

import type { ExperimentColumns } from "./experiment.js";
import { LEAST_VARIANCE } from "./shifts.js";
import { chanceOf, priorLinkOdds } from "./verdict.js";

/** The size of a typical real shift, in standard errors. */
const TYPICAL_SHIFT = 4;
const PASSES = 5;
/** The median of a standard Gaussian's size. */
export const MEDIAN_SIZE = 0.6745;

/** By level. */
export interface Profile {
  /** From the baseline, in units of the baseline rows' spread. */
  shifts: number[];
  sizes: number[];
  /** The rows of the baseline, and their spread on the adjusted scale. */
  baseline: number;
  spread: number;
}

interface Level {
  size: number;
  mean: number;
  /** About its own mean. */
  squares: number;
}

/** In nats: a Cauchy shift against none, given its size in standard errors. */
export function gainOf(score: number): number {
  const cauchy = 1 / (Math.PI * TYPICAL_SHIFT * (1 + (score / TYPICAL_SHIFT) ** 2));
  return Math.log(cauchy * Math.sqrt(2 * Math.PI)) + score ** 2 / 2;
}

function summarize(values: Float64Array, codes: Float64Array, count: number): Level[] {
  const levels = Array.from({ length: count }, (): Level => ({ size: 0, mean: 0, squares: 0 }));
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    const level = levels[codes[row]];
    const step = values[row] - level.mean;
    level.mean += step / ++level.size;
    level.squares += step * (values[row] - level.mean);
  }
  return levels;
}

function merged(levels: readonly Level[]): Level {
  const size = sumBy(levels, (level) => level.size);
  const mean = sumBy(levels, (level) => level.size * level.mean) / size;
  return { size, mean, squares: sumBy(levels, (level) => level.squares + level.size * (level.mean - mean) ** 2) };
}

export function sumBy<Item>(items: readonly Item[], term: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + term(item), 0);
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Null for categories, and for a variable that does not vary outside its own conditions. */
export function profileOf(columns: ExperimentColumns, variable: number): Profile | null {
  const { variables, codes, isControl, namedIn } = columns.experiment;
  if (variables[variable].kind === "categorical") return null;
  const levels = summarize(columns.adjusted(variable), codes, isControl.length);
  const others = levels.filter(({ size }, level) => size > 0 && !namedIn[variable].includes(level));
  const controls = levels.filter(({ size }, level) => size > 0 && isControl[level]);
  if (others.length === 0) return null;

  const odds = priorLinkOdds(variables.length);
  const deviationOf = ({ size, squares }: Level): number => Math.sqrt(squares / (size - 1));
  let baseline =
    controls.length > 0 ? merged(controls) : { ...merged(others), mean: median(others.map(({ mean }) => mean)) };
  const distanceOf = ({ mean, size }: Level): number =>
    Math.abs(mean - baseline.mean) / Math.sqrt(1 / size + 1 / baseline.size);
  let spread = Math.min(
    median(others.map(distanceOf)) / MEDIAN_SIZE || Number.POSITIVE_INFINITY,
    deviationOf(merged(others)),
  );
  for (let pass = 0; pass < PASSES; pass++) {
    // Each level counts as far as it is likely to have left the variable alone.
    const near = others.map((level) => {
      const share = controls.includes(level) ? 1 : chanceOf(-gainOf(distanceOf(level) / spread) - odds);
      return { ...level, size: share * level.size, squares: share * level.squares };
    });
    if (!(sumBy(near, ({ size }) => size) > 2)) break;
    baseline = merged(near);
    spread = deviationOf(baseline) || spread;
  }
  if (!(spread > Math.sqrt(LEAST_VARIANCE))) return null;
  return {
    shifts: levels.map(({ mean, size }) => (size > 0 ? (mean - baseline.mean) / spread : 0)),
    sizes: levels.map(({ size }) => size),
    baseline: baseline.size,
    spread,
  };
}
