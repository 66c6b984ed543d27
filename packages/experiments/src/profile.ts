// How far each condition moves one variable, through all paths. The rows that are left alone give its centre and its
// spread, so this needs no control, and no more than one row a level.

import { extent, gather } from "@causeflow/core";
import { COARSE_SHARE, commonestShare, dot, mean, median, variance } from "@causeflow/numerics";
import { within } from "@causeflow/regression";
import { dosesOf } from "./doses.js";
import type { ExperimentColumns } from "./experiment.js";
import { hasGaps, rowsByLevel } from "./grouping.js";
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
  /** By level: its shift without the row that goes farthest that way. One wild reading leaves none. */
  seconded: number[];
  /** How far a control's row lies beyond the baseline's reach, on average. It is near 0 if the noise is Gaussian. */
  tails: number;
}

export function sumBy<Item>(items: readonly Item[], term: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + term(item), 0);
}

const squaresOf = (values: ArrayLike<number>): number => values.length * variance(values);

export function baselineOf(values: ArrayLike<number>): Baseline {
  return { centre: mean(values), spread: Math.sqrt(squaresOf(values) / (values.length - 1)), rows: values.length };
}

/** The bulk of the rows. Where many are tied, as counts of zero are, the rest are not outliers. */
function amongRows(values: Float64Array): Baseline {
  const whole = baselineOf(values);
  if (commonestShare(values) > Math.max(COARSE_SHARE, 2 / values.length)) return whole;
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
function amongLevels(levels: readonly Float64Array[], controls: readonly Float64Array[]): Baseline {
  const pooled = (some: readonly Float64Array[]): Omit<Baseline, "spread"> => {
    const rows = sumBy(some, ({ length }) => length);
    return { centre: sumBy(some, (level) => level.length * mean(level)) / rows, rows };
  };
  const means = levels.map(mean);
  const spread = Math.sqrt(sumBy(levels, squaresOf) / sumBy(levels, ({ length }) => length - 1));
  const middle = means.toSorted((a, b) => a - b)[means.length >> 1];
  const anchors = controls.length > 0 ? controls : [levels[means.indexOf(middle)]];
  const anchor = pooled(anchors);
  const agrees = (level: Float64Array, at: number): boolean =>
    anchors.includes(level) ||
    Math.abs(means[at] - anchor.centre) <= BASELINE_REACH * spread * Math.sqrt(1 / level.length + 1 / anchor.rows);
  return { ...pooled(levels.filter(agrees)), spread };
}

/** A row with a smaller dose is expected to show less, and what it lacks for that reason is made up. */
function secondedShift(level: Float64Array, doses: Float64Array, shift: number, { centre, spread }: Baseline): number {
  if (level.length < 2) return 0;
  const farthest = level.indexOf(extent(level)[Number(shift > 0)]);
  const ofRest = (all: Float64Array): number => (all.length * mean(all) - all[farthest]) / (all.length - 1);
  const usualDose = dot(doses, doses) / (doses.length * mean(doses));
  return (ofRest(level) - centre) / spread + shift * Math.max(0, 1 - ofRest(doses) / usualDose);
}

function tailsOf(controls: readonly Float64Array[], { centre, spread }: Baseline): number {
  const beyond = (value: number): number =>
    within(Math.abs(value - centre) / spread - BASELINE_REACH, 0, BASELINE_REACH);
  const rows = sumBy(controls, ({ length }) => length);
  return sumBy(controls, (level) => level.reduce((sum, value) => sum + beyond(value), 0)) / rows || 0;
}

/** Null for categories, and for a variable that does not vary outside its own conditions. */
export function profileOf(columns: ExperimentColumns, variable: number): Profile | null {
  const { variables, isControl, namedIn, isThin } = columns.experiment;
  if (variables[variable].kind === "categorical") return null;
  const values = columns.adjusted(variable);
  const rows = rowsByLevel(columns.experiment).map((own) =>
    hasGaps(values) ? own.filter((row) => !Number.isNaN(values[row])) : own,
  );
  const levels = rows.map((own) => gather(values, own));
  const others = levels.filter(({ length }, level) => length > 0 && !namedIn[variable].includes(level));
  if (others.length === 0) return null;
  const controls = levels.filter(({ length }, level) => length > 0 && isControl[level]);
  const baseline = isThin
    ? amongRows(new Float64Array(others.flatMap((level) => [...level])))
    : amongLevels(others, controls);
  if (!(baseline.spread ** 2 > LEAST_VARIANCE)) return null;
  const doses = rows.map((own) => gather(dosesOf(columns), own));
  const totals = doses.map((own) => own.length * mean(own));
  const shifts = levels.map(
    (level, at) => (dot(doses[at], level) / totals[at] - baseline.centre) / baseline.spread || 0,
  );
  return {
    ...baseline,
    shifts,
    seconded: levels.map((level, at) => secondedShift(level, doses[at], shifts[at], baseline)),
    tails: tailsOf(controls, baseline),
    sizes: doses.map((own, at) => totals[at] ** 2 / dot(own, own) || 0),
  };
}
