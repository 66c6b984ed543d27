// The row steps of a location-scale or a logistic fit, each on single columns.
import { expLanes, logLanes, sumLanes } from "./lanes";
import { clearPadding } from "./rows";

/** Multiplies `noise` by the residuals, and writes the results' total size and their largest to the two f64 at `out`. */
export function scaleResiduals(noise: usize, response: usize, fitted: usize, stride: usize, out: usize): void {
  let total: f64 = 0;
  let largest = f32x4.splat(0);
  for (let tile: usize = 0; tile < stride; tile += 64) {
    let sizes = f32x4.splat(0);
    for (let at = tile; at < tile + 64; at += 16) {
      const lanes = f32x4.mul(v128.load(noise + at), f32x4.sub(v128.load(response + at), v128.load(fitted + at)));
      v128.store(noise + at, lanes);
      sizes = f32x4.add(sizes, f32x4.abs(lanes));
      largest = f32x4.pmax(largest, f32x4.abs(lanes));
    }
    total += sumLanes(sizes);
  }
  largest = f32x4.pmax(largest, f32x4.shuffle(largest, largest, 2, 3, 0, 1));
  store<f64>(out, total);
  store<f64>(out + 8, max(f32x4.extract_lane(largest, 0), f32x4.extract_lane(largest, 1)));
}

/** out = log(|noise| + offset), for a positive offset. */
export function logSizes(out: usize, noise: usize, offset: f32, rows: usize, stride: usize): void {
  for (let at: usize = 0; at < stride; at += 16) {
    v128.store(out + at, logLanes(f32x4.add(f32x4.abs(v128.load(noise + at)), f32x4.splat(offset))));
  }
  clearPadding(out, rows, stride);
}

/** out = logScale + min(|noise| / typical, most) - 1. */
export function scoringTarget(
  out: usize,
  logScale: usize,
  noise: usize,
  typical: f32,
  most: f32,
  rows: usize,
  stride: usize,
): void {
  for (let at: usize = 0; at < stride; at += 16) {
    const size = f32x4.pmin(f32x4.mul(f32x4.abs(v128.load(noise + at)), f32x4.splat(1 / typical)), f32x4.splat(most));
    v128.store(out + at, f32x4.add(v128.load(logScale + at), f32x4.sub(size, f32x4.splat(1))));
  }
  clearPadding(out, rows, stride);
}

/** weights *= min(1, limit / |noise|). */
export function dampOutliers(weights: usize, noise: usize, limit: f32, stride: usize): void {
  const lanes = f32x4.splat(limit);
  for (let at: usize = 0; at < stride; at += 16) {
    const share = f32x4.div(lanes, f32x4.pmax(lanes, f32x4.abs(v128.load(noise + at))));
    v128.store(weights + at, f32x4.mul(v128.load(weights + at), share));
  }
}

/**
 * Writes the chances that these log odds give, held within `limit`, with the working response and the roots of the weights of
 * Newton's next step. Returns the log-likelihood of the 0 or 1 in `outcome`.
 */
export function logisticStep(
  chances: usize,
  working: usize,
  roots: usize,
  logOdds: usize,
  outcome: usize,
  limit: f32,
  rows: usize,
  stride: usize,
): f64 {
  const ones = f32x4.splat(1);
  let total: f64 = 0;
  for (let at: usize = 0; at < stride; at += 16) {
    const odds = v128.load(logOdds + at);
    const against = expLanes(f32x4.neg(f32x4.pmin(f32x4.pmax(odds, f32x4.splat(-limit)), f32x4.splat(limit))));
    const hit = f32x4.div(ones, f32x4.add(ones, against));
    const miss = f32x4.mul(against, hit);
    const isHit = f32x4.eq(v128.load(outcome + at), ones);
    const information = f32x4.mul(hit, miss);
    v128.store(chances + at, hit);
    v128.store(working + at, f32x4.add(odds, f32x4.div(v128.bitselect(miss, f32x4.neg(hit), isHit), information)));
    v128.store(roots + at, f32x4.sqrt(information));
    total += sumLanes(logLanes(v128.bitselect(hit, miss, isHit)));
  }
  clearPadding(chances, rows, stride);
  clearPadding(working, rows, stride);
  clearPadding(roots, rows, stride);
  // Each row of padding has counted as a miss at even odds.
  return total + Math.LN2 * <f64>(stride / 4 - rows);
}
