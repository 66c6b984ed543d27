// How far each condition moves one variable, through all paths. The rows that are left alone give its centre and its
// spread, so this needs no control, and no more than one row a level.

import { COARSE_SHARE, commonestShare, mean, median } from "@causeflow/numerics";
import { dosesOf } from "./doses.js";
import type { ExperimentColumns } from "./experiment.js";
import { LEAST_VARIANCE } from "./shifts.js";

/** What lies this many standard errors from the centre is no part of the baseline. */
export const BASELINE_REACH = 2.5;
/** Of a standard Gaussian: its spread within that reach, and the median of its size. */
const CLIPPED_SPREAD = 0.955;
const MEDIAN_SIZE = 0.6745;
const PASSES = 3;

export interface Baseline {
  centre: number;
  spread: number;
  rows: number;
}

export interface Profile extends Baseline {
  /** By level: its mean's distance from the centre, in spreads, and its rows. */
  shifts: number[];
  sizes: number[];
}

export function sumBy<Item>(items: readonly Item[], term: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + term(item), 0);
}

const squaresAbout = (values: readonly number[], centre: number): number =>
  sumBy(values, (value) => (value - centre) ** 2);

export function baselineOf(values: readonly number[]): Baseline {
  const centre = mean(values);
  return { centre, spread: Math.sqrt(squaresAbout(values, centre) / (values.length - 1)), rows: values.length };
}

/** The bulk of the rows. Where many are tied, as counts of zero are, the rest are not outliers. */
function amongRows(values: readonly number[]): Baseline {
  const whole = baselineOf(values);
  if (commonestShare(new Float64Array(values)) > Math.max(COARSE_SHARE, 2 / values.length)) return whole;
  const middle = median(values);
  let bulk = {
    ...whole,
    centre: middle,
    spread: median(values.map((value) => Math.abs(value - middle))) / MEDIAN_SIZE,
  };
  for (let pass = 0; pass < PASSES; pass++) {
    bulk = baselineOf(values.filter((value) => Math.abs(value - bulk.centre) <= BASELINE_REACH * bulk.spread));
    bulk.spread /= CLIPPED_SPREAD;
  }
  return bulk;
}

/** The controls and the levels that agree with them, or with the median level. The spread is that within levels. */
function amongLevels(levels: readonly number[][], controls: readonly number[][]): Baseline {
  const means = levels.map(mean);
  const squares = levels.reduce((sum, level, at) => sum + squaresAbout(level, means[at]), 0);
  const spread = Math.sqrt(squares / sumBy(levels, ({ length }) => length - 1));
  const middle = means.toSorted((a, b) => a - b)[means.length >> 1];
  const anchors = controls.length > 0 ? controls : [levels[means.indexOf(middle)]];
  const anchor = baselineOf(anchors.flat());
  const agrees = (level: number[], at: number): boolean =>
    anchors.includes(level) ||
    Math.abs(means[at] - anchor.centre) <= BASELINE_REACH * spread * Math.sqrt(1 / level.length + 1 / anchor.rows);
  const agreeing = [...levels.keys()].filter((at) => agrees(levels[at], at));
  const rows = sumBy(agreeing, (at) => levels[at].length);
  return { centre: sumBy(agreeing, (at) => levels[at].length * means[at]) / rows, spread, rows };
}

/** Null for categories, and for a variable that does not vary outside its own conditions. */
export function profileOf(columns: ExperimentColumns, variable: number): Profile | null {
  const { variables, codes, isControl, namedIn, isThin } = columns.experiment;
  if (variables[variable].kind === "categorical") return null;
  const levels = isControl.map((): number[] => []);
  const values = columns.adjusted(variable);
  const [doses, weights] = [dosesOf(columns), levels.map((): number[] => [])];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    levels[codes[row]].push(values[row]);
    weights[codes[row]].push(doses[row]);
  }
  const others = levels.filter(({ length }, level) => length > 0 && !namedIn[variable].includes(level));
  if (others.length === 0) return null;
  const controls = levels.filter(({ length }, level) => length > 0 && isControl[level]);
  const baseline = isThin ? amongRows(others.flat()) : amongLevels(others, controls);
  if (!(baseline.spread ** 2 > LEAST_VARIANCE)) return null;
  return {
    ...baseline,
    shifts: levels.map((level, at) => {
      const moved = level.reduce((sum, value, row) => sum + weights[at][row] * (value - baseline.centre), 0);
      return moved / sumBy(weights[at], (weight) => weight) / baseline.spread || 0;
    }),
    sizes: weights.map((own) => sumBy(own, (weight) => weight) ** 2 / sumBy(own, (weight) => weight ** 2) || 0),
  };
}
