// Whether a link holds all through the period.

import { chiSquareTail, sortOrder, withPanels } from "@causeflow/numerics";
import type { Block, Fit } from "@causeflow/regression";
import { timesOf } from "./history.js";
import { type Equation, isSameLead, type Lagged, type Past } from "./past.js";
import type { SpreadFeatures } from "./spread.js";

/** The period is cut into this many slices, and a part is a run of them, or all but a run. */
const SLICES = 20;
const LEAST_SLICES = 2;
/** The level of each of some 200 runs, which overlap: about one steady link in 200 is called partial. */
const LEVEL = 1e-4;
/** Outside its part, a link has less than this share of its slope, or the opposite sign. */
const FADED = 1 / 3;

export interface PeriodQuestion {
  /** All the effect's causes, those of the same day at lag 0. */
  equation: Equation;
  cause: Lagged;
  inSpread: boolean;
}

/** The first and the last time of the longest stretch in which a link holds, if it does not hold throughout. */
export type Part = [from: number, to: number] | null;

interface Sums {
  xx: number;
  xy: number;
  /** Of (x y)², x³y and x⁴, which give the slope's variance. */
  xxyy: number;
  xxxy: number;
  xxxx: number;
}

function slopeOver(slices: readonly Sums[]): { slope: number; variance: number } {
  const total = (key: keyof Sums): number => slices.reduce((sum, slice) => sum + slice[key], 0);
  const slope = total("xy") / total("xx");
  const scores = total("xxyy") - 2 * slope * total("xxxy") + slope ** 2 * total("xxxx");
  return { slope, variance: scores / total("xx") ** 2 };
}

/** Regresses the effect on the cause's fitted part within each slice, where a steady link has slope 1. */
function partOf(fit: Fit, block: Block, time: Float64Array): Part {
  const [before, after] = [fit, fit.with([block])].map((each) => each.weightedResiduals());
  const rows = sortOrder(Float64Array.from(fit.rows, (row) => time[row])).map((at) => fit.rows[at]);
  const startOf = (slice: number): number => Math.floor((slice * rows.length) / SLICES);
  const slices = Array.from({ length: SLICES }, (_, slice) => {
    const sums = { xx: 0, xy: 0, xxyy: 0, xxxy: 0, xxxx: 0 };
    for (const row of rows.subarray(startOf(slice), startOf(slice + 1))) {
      const [xx, xy] = [(before[row] - after[row]) ** 2, (before[row] - after[row]) * before[row]];
      sums.xx += xx;
      sums.xy += xy;
      sums.xxyy += xy * xy;
      sums.xxxy += xx * xy;
      sums.xxxx += xx * xx;
    }
    return sums;
  });
  const whole = slopeOver(slices);
  const wholeXx = slices.reduce((sum, { xx }) => sum + xx, 0);
  let best = { statistic: 0, start: 0, end: 0, inside: 1, outside: 1 };
  for (let start = 0; start < SLICES; start++) {
    for (let end = start + LEAST_SLICES; end <= Math.min(SLICES, start + SLICES - LEAST_SLICES); end++) {
      const [inside, outside] = [slopeOver(slices.slice(start, end)), slopeOver(slices.toSpliced(start, end - start))];
      const share = slices.slice(start, end).reduce((sum, { xx }) => sum + xx, 0) / wholeXx;
      // A short run can understate its own variance, so the pooled one is a floor.
      const variance = Math.max(inside.variance + outside.variance, whole.variance / (share * (1 - share)));
      const statistic = (inside.slope - outside.slope) ** 2 / variance;
      if (statistic > best.statistic) best = { statistic, start, end, inside: inside.slope, outside: outside.slope };
    }
  }
  const { statistic, start, end, inside, outside } = best;
  if (chiSquareTail(statistic, 1) > LEVEL || Math.min(inside, outside) > FADED * Math.max(inside, outside)) return null;
  const [first, last] = inside > outside ? [start, end] : start >= SLICES - end ? [0, start] : [end, SLICES];
  return [time[rows[startOf(first)]], time[rows[startOf(last) - 1]]];
}

export function findPart(past: Past, question: PeriodQuestion, spread: () => SpreadFeatures): Part {
  const { equation, cause, inSpread } = question;
  const { time } = timesOf(past.history.design);
  const others = equation.terms.filter((term) => !isSameLead(term, cause));
  const block = past.blockOf({ ...cause, curved: true });
  return withPanels(() => {
    const fit = past.completeFit(equation, equation.terms).with(others.map(past.blockOf));
    if (fit.rows.length < 2 * SLICES) return null;
    if (!inSpread) return partOf(fit, block, time);
    const features = spread();
    return partOf(features.baseFit(equation.effect, fit.with([block]).residuals(), 1), features.blockOf(cause), time);
  });
}
