import { MIN_ROWS } from "@causeflow/core";
import type { Groups } from "@causeflow/regression";
import type { Experiment } from "./experiment.js";

/** A target's rows are left out of its fit only while this share of the rows remains. */
const LEAST_FITTED_SHARE = 0.25;
/** A weight that moves no slope, and still gives its rows a mean and residuals. */
const LEFT_OUT = 2 ** -40;

/** The rows of a fit, grouped by level. The levels that give the slopes come first. */
export interface Grouping {
  rows: Int32Array;
  levels: number[];
  /** Group `g` has the rows from `starts[g]` up to `starts[g + 1]`. */
  starts: number[];
  groups: Groups;
  /** How many groups give the slopes, their rows, and weights that leave the other rows out. */
  fitted: number;
  fittedRows: number;
  weights: Float64Array;
}

/** The complete rows by level, with the levels in `own` last. */
export function groupRows(
  { codes, isControl, variables }: Experiment,
  members: number[],
  own: readonly number[],
): Grouping {
  const kept = new Int32Array(codes);
  for (const { values } of members.map((member) => variables[member])) {
    for (let row = 0; row < kept.length; row++) if (Number.isNaN(values[row])) kept[row] = -1;
  }
  const sizes = new Int32Array(isControl.length);
  for (let row = 0; row < kept.length; row++) if (kept[row] >= 0) sizes[kept[row]]++;
  const present = [...sizes.keys()].filter((level) => sizes[level] > 0);
  const sizeOf = (levels: number[]): number => levels.reduce((sum, level) => sum + sizes[level], 0);
  const targeted = new Set(own);
  const others = present.filter((level) => !targeted.has(level));
  const isEnough = sizeOf(others) - others.length >= Math.max(MIN_ROWS, LEAST_FITTED_SHARE * sizeOf(present));
  const levels = isEnough ? [...others, ...present.filter((level) => targeted.has(level))] : present;
  const [starts, next] = [[0], new Int32Array(sizes.length)];
  for (const [group, level] of levels.entries()) {
    next[level] = starts[group];
    starts.push(starts[group] + sizes[level]);
  }
  const rows = new Int32Array(starts[levels.length]);
  for (let row = 0; row < kept.length; row++) if (kept[row] >= 0) rows[next[kept[row]]++] = row;
  const fitted = isEnough ? others.length : levels.length;
  const groups = { codes: new Int32Array(rows.length), count: levels.length };
  for (const group of levels.keys()) groups.codes.fill(group, starts[group], starts[group + 1]);
  const weights = new Float64Array(rows.length).fill(1).fill(LEFT_OUT, starts[fitted]);
  return { rows, levels, starts, groups, fitted, fittedRows: starts[fitted], weights };
}
