import { gather, MIN_ROWS, remembered, sequence } from "@causeflow/core";
import { countBelow, sortOrder } from "@causeflow/numerics";
import type { Groups } from "@causeflow/regression";
import type { Experiment } from "./experiment.js";

/** A target's rows are left out of its fit only while this share of the rows remains. */
const LEAST_FITTED_SHARE = 0.25;
/** A weight that moves no slope, and still gives its rows a mean and residuals. */
const LEFT_OUT = 2 ** -40;

/** The rows of a fit, grouped by level. The levels that give the slopes come first. */
export interface Grouping {
  rows: Int32Array;
  /** The same rows in a column that is `inLevelOrder`. */
  places: Int32Array;
  levels: number[];
  /** Group `g` has the rows from `starts[g]` up to `starts[g + 1]`. */
  starts: number[];
  groups: Groups;
  /** How many groups give the slopes, their rows, and weights that leave the other rows out. */
  fitted: number;
  fittedRows: number;
  weights?: Float32Array;
}

/** All rows in the order of their levels. */
const orderOf = remembered(({ codes }: Experiment) => sortOrder(codes));

/** Each level's stretch of those rows, and its places among them. */
const stretchesOf = remembered((experiment: Experiment) => {
  const order = orderOf(experiment);
  const [sorted, places] = [gather(experiment.codes, order), sequence(order.length)];
  return experiment.isControl.map((_, level) => {
    const [first, end] = [countBelow(sorted, level), countBelow(sorted, level + 1)];
    return { rows: order.subarray(first, end), places: places.subarray(first, end) };
  });
});

export const rowsByLevel = (experiment: Experiment): Int32Array[] => stretchesOf(experiment).map(({ rows }) => rows);

const orderedColumns = remembered((experiment: Experiment) =>
  remembered((column: Float64Array) => new Float32Array(gather(column, orderOf(experiment)))),
);

/** A column with its rows in the order of their levels, from which a grouping's `places` are copied in long runs. */
export const inLevelOrder = (experiment: Experiment, column: Float64Array): Float32Array =>
  orderedColumns(experiment)(column);

export const hasGaps = remembered((values: Float64Array) => values.includes(Number.NaN));

/** The complete rows by level, with the levels in `own` last. */
export function groupRows(experiment: Experiment, members: number[], own: readonly number[]): Grouping {
  const gapped = members.map((member) => experiment.variables[member].values).filter(hasGaps);
  const stretches = stretchesOf(experiment).map((stretch) => {
    if (gapped.length === 0) return stretch;
    const isComplete = (_: number, at: number): boolean =>
      gapped.every((values) => !Number.isNaN(values[stretch.rows[at]]));
    return { rows: stretch.rows.filter(isComplete), places: stretch.places.filter(isComplete) };
  });
  const sizes = stretches.map(({ rows }) => rows.length);
  const present = [...sizes.keys()].filter((level) => sizes[level] > 0);
  const sizeOf = (levels: number[]): number => levels.reduce((sum, level) => sum + sizes[level], 0);
  const targeted = new Set(own);
  const others = present.filter((level) => !targeted.has(level));
  const isEnough = sizeOf(others) - others.length >= Math.max(MIN_ROWS, LEAST_FITTED_SHARE * sizeOf(present));
  const levels = isEnough ? [...others, ...present.filter((level) => targeted.has(level))] : present;
  const [starts, rows, places] = [[0], new Int32Array(sizeOf(levels)), new Int32Array(sizeOf(levels))];
  for (const level of levels) {
    const start = starts[starts.length - 1];
    rows.set(stretches[level].rows, start);
    places.set(stretches[level].places, start);
    starts.push(start + sizes[level]);
  }
  const fitted = isEnough ? others.length : levels.length;
  const groups = { codes: new Int32Array(rows.length), count: levels.length };
  for (const group of levels.keys()) groups.codes.fill(group, starts[group], starts[group + 1]);
  const weights =
    fitted < levels.length ? new Float32Array(rows.length).fill(1).fill(LEFT_OUT, starts[fitted]) : undefined;
  return { rows, places, levels, starts, groups, fitted, fittedRows: starts[fitted], weights };
}
