// How far each condition moves a response, and how much of that its parents' own moves predict.

import { dot } from "@causeflow/numerics";
import { applied, energyOf } from "@causeflow/regression";
import type { Aspect, Solution } from "./aspect.js";
import { BASELINE_REACH } from "./profile.js";

const BASELINE_PASSES = 2;
/** A knock-out takes a curve far from the rows that shaped it, where its bends are right only to about this share. */
const BEND_ERROR = 0.4;
/** A response that its parents fix exactly still has rounding errors. */
export const LEAST_VARIANCE = 1e-6;

/** In units of the response's noise. */
export interface Shift {
  moved: number;
  predicted: number;
  /** The variance that sampling gives to `moved - predicted`... */
  noise: number;
  /** ...and what the curves' errors add to it. */
  doubt: number;
}

export interface Fitted {
  response: Aspect;
  solution: Solution;
  residuals: Float32Array;
  /** The variance of hidden causes' part, whose mean in each level is not known. */
  hidden: number;
  /** The design's columns that bend a parent's line. */
  bends: readonly number[];
}

/** With no control to start from, the level that holds the median row. The largest level settles a tie. */
function medianGroup(offsets: Float64Array, sizes: readonly number[], eligible: readonly number[]): number {
  const largest = eligible.reduce((best, group) => (sizes[group] > sizes[best] ? group : best));
  let left = (eligible.reduce((sum, group) => sum + sizes[group], 0) + 0.5) / 2;
  for (const group of eligible.toSorted((a, b) => offsets[a] - offsets[b])) {
    left -= sizes[group] + (group === largest ? 0.5 : 0);
    if (left <= 0) return group;
  }
  return largest;
}

/**
 * The shift of each group from the baseline: the controls, and the untargeted levels that agree with them. The moves
 * of the `held` columns are left out of the prediction.
 */
export function shiftsOf(
  { response, solution: { used, coefficients: slopes, inverse }, residuals, hidden, bends }: Fitted,
  isControl: readonly boolean[],
): (group: number, held?: readonly number[]) => Shift {
  const { levels, starts, fitted, fittedRows: rows } = response.grouping;
  const columns = response.design.means;
  const sizes = levels.map((_, group) => starts[group + 1] - starts[group]);
  const variance = LEAST_VARIANCE + energyOf(residuals.subarray(0, rows)) / (rows - fitted - used.length);
  const offsets = response.means.slice();
  for (const [position, slope] of slopes.entries()) {
    const means = columns[used[position]];
    for (let group = 0; group < offsets.length; group++) offsets[group] -= slope * means[group];
  }
  const sizeOf = (groups: readonly number[]): number => groups.reduce((sum, group) => sum + sizes[group], 0);
  const meanOf = (means: Float64Array, groups: readonly number[]): number =>
    groups.reduce((sum, group) => sum + sizes[group] * means[group], 0) / sizeOf(groups);

  const eligible = Array.from({ length: fitted }, (_, group) => group);
  const controls = eligible.filter((group) => isControl[levels[group]]);
  const anchors = new Set(controls.length > 0 ? controls : [medianGroup(offsets, sizes, eligible)]);
  let baseline = [...anchors];
  for (let pass = 0; pass < BASELINE_PASSES; pass++) {
    const [centre, size] = [meanOf(offsets, baseline), sizeOf(baseline)];
    const reach = (group: number): number => BASELINE_REACH ** 2 * (variance + hidden) * (1 / sizes[group] + 1 / size);
    baseline = eligible.filter((group) => anchors.has(group) || (offsets[group] - centre) ** 2 < reach(group));
  }
  const [origin, size] = [meanOf(response.means, baseline), sizeOf(baseline)];
  const origins = used.map((column) => meanOf(columns[column], baseline));

  const bent = slopes.map((slope, position) => (bends.includes(used[position]) ? slope : 0));

  return (group, held = []) => {
    const steps = Float64Array.from(used, (column, at) =>
      held.includes(column) ? 0 : columns[column][group] - origins[at],
    );
    const own = energyOf(residuals.subarray(starts[group], starts[group + 1])) / Math.max(1, sizes[group] - 1);
    return {
      moved: (response.means[group] - origin) / Math.sqrt(variance),
      predicted: dot(slopes, steps) / Math.sqrt(variance),
      noise: ((Math.max(own, variance) + hidden) / sizes[group] + (variance + hidden) / size) / variance,
      doubt: dot(steps, applied(inverse, steps)) + (BEND_ERROR * dot(bent, steps)) ** 2 / variance,
    };
  };
}
