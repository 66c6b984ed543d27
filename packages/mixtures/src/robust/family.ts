// Mechanisms tend to be variations on one form. So each curve is a common trend plus its own deviation, and the data
// set the stiffness of both: parallel curves then pay for their shape once, and unrelated ones lose nothing.

import { sum } from "@causeflow/core";
import { nextStiffness, smooth } from "./smoother.js";
import { type Design, evaluate, type Spline } from "./spline.js";

export interface Family {
  /** Each mechanism's spline coefficients. */
  curves: Float64Array[];
  /** The stiffnesses for the next fit. */
  trendStiffness: number;
  deviationStiffness: number;
  /** The effective number of parameters, and what they take off the log evidence. */
  degrees: number;
  cost: number;
}

/** What one mechanism's curve should pass through: a height at each row, and its inverse variance. */
export interface Aim {
  targets: Float64Array;
  weights: Float64Array;
}

/** The aim of the trend: each mechanism's targets, less that mechanism's present deviation. */
function pool(design: Design, aims: Aim[], curves: Float64Array[], portions: number[]): Aim {
  const center = curves[0].map((_, at) => portions.reduce((total, portion, k) => total + portion * curves[k][at], 0));
  const [targets, weights] = [new Float64Array(design.first.length), new Float64Array(design.first.length)];
  aims.forEach((aim, k) => {
    const deviation = evaluate(
      design,
      curves[k].map((value, at) => value - center[at]),
    );
    for (let row = 0; row < targets.length; row++) {
      targets[row] += aim.weights[row] * (aim.targets[row] - deviation[row]);
      weights[row] += aim.weights[row];
    }
  });
  for (let row = 0; row < targets.length; row++) targets[row] /= weights[row] || 1;
  return { targets, weights };
}

/** One round of backfitting from `previous`. */
export function fitFamily(
  spline: Spline,
  design: Design,
  aims: Aim[],
  previous: Omit<Family, "degrees" | "cost">,
): Family {
  const totals = aims.map((aim) => sum(aim.weights));
  const portions = totals.map((total) => total / sum(totals) || 0);
  const { weights, targets } = aims.length > 1 ? pool(design, aims, previous.curves, portions) : aims[0];
  const trend = smooth(spline, design, weights, targets, previous.trendStiffness);
  const family = { ...previous, degrees: trend.degrees, cost: trend.cost, trendStiffness: nextStiffness([trend]) };
  if (aims.length === 1) return { ...family, curves: [trend.coefficients] };
  const heights = evaluate(design, trend.coefficients);
  const deviations = aims.map((aim, k) => {
    const rest = new Float64Array(heights.length);
    for (let row = 0; row < rest.length; row++) rest[row] = aim.targets[row] - heights[row];
    const deviation = smooth(spline, design, aim.weights, rest, previous.deviationStiffness);
    // The deviations average to zero, so each lacks its own portion of one curve's freedom.
    family.degrees += (1 - portions[k]) * deviation.degrees;
    family.cost += deviation.cost - portions[k] * deviation.volume;
    return deviation;
  });
  return {
    ...family,
    curves: deviations.map(({ coefficients }) => coefficients.map((value, at) => value + trend.coefficients[at])),
    deviationStiffness: nextStiffness(deviations, 1 - 1 / aims.length),
  };
}
