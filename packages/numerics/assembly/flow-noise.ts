// The derivative of the negative log-likelihood by the slope and intercept of noise = slope * effect + intercept.

import { addTo, LINE } from "./flow-network";
import { sumLanes } from "./lanes";

// Any positive prior is Student's t with that many degrees of freedom.
const GAUSSIAN: f32 = 0;
const LAPLACE: f32 = -1;

/** The derivative of the prior's negative log-density. */
export function influence(noise: v128, prior: f32): v128 {
  if (prior === GAUSSIAN) return noise;
  if (prior === LAPLACE) return v128.or(f32x4.splat(1), v128.and(noise, f32x4.splat(-0.0)));
  const spread = f32x4.add(f32x4.splat(prior), f32x4.mul(noise, noise));
  return f32x4.div(f32x4.mul(f32x4.splat(prior + 1), noise), spread);
}

/** For a tile whose points are rows. `map` is the lines slope and intercept; `result` is their derivatives. */
export function rowDerivatives(map: i32, effect: i32, mass: i32, prior: f32, result: i32): void {
  for (let at = 0; at < LINE; at += 16) {
    const value = v128.load(effect + at);
    const noise = f32x4.add(f32x4.mul(v128.load(map + at), value), v128.load(map + at, LINE));
    const pull = f32x4.mul(v128.load(mass + at), influence(noise, prior));
    v128.store(result + at, f32x4.mul(pull, value));
    v128.store(result + at, pull, LINE);
  }
}

/**
 * For a tile whose points are knots, with the map interpolated at each row. `groups` holds the rows between
 * each two knots, four at a time: their effects, their shares of the lower knot, and of the upper (both 0 in
 * padding). `counts` holds each interval's number of groups.
 */
export function knotDerivatives(map: i32, groups: i32, counts: i32, mass: f32, prior: f32, result: i32): void {
  for (let at = 0; at < 2 * LINE; at += 16) v128.store(result + at, f32x4.splat(0));
  for (let at = 0; at < LINE - 4; at += 4) {
    const lowSlope = v128.load32_splat(map + at);
    const highSlope = v128.load32_splat(map + at, 4);
    const lowIntercept = v128.load32_splat(map + at, LINE);
    const highIntercept = v128.load32_splat(map + at, LINE + 4);
    let byLowSlope = f32x4.splat(0);
    let byHighSlope = byLowSlope;
    let byLowIntercept = byLowSlope;
    let byHighIntercept = byLowSlope;
    for (const end = groups + 48 * <i32>load<f32>(counts + at); groups < end; groups += 48) {
      const effect = v128.load(groups);
      const low = f32x4.mul(v128.load(groups, 16), f32x4.add(f32x4.mul(lowSlope, effect), lowIntercept));
      const high = f32x4.mul(v128.load(groups, 32), f32x4.add(f32x4.mul(highSlope, effect), highIntercept));
      const pull = influence(f32x4.add(low, high), prior);
      const lowPull = f32x4.mul(pull, v128.load(groups, 16));
      const highPull = f32x4.mul(pull, v128.load(groups, 32));
      byLowSlope = f32x4.add(byLowSlope, f32x4.mul(lowPull, effect));
      byHighSlope = f32x4.add(byHighSlope, f32x4.mul(highPull, effect));
      byLowIntercept = f32x4.add(byLowIntercept, lowPull);
      byHighIntercept = f32x4.add(byHighIntercept, highPull);
    }
    addTo(result + at, mass * sumLanes(byLowSlope));
    addTo(result + at + 4, mass * sumLanes(byHighSlope));
    addTo(result + at + LINE, mass * sumLanes(byLowIntercept));
    addTo(result + at + LINE + 4, mass * sumLanes(byHighIntercept));
  }
}
