// Row-by-row operations.
import { expLanes, multiplyAdd } from "./lanes";

export function clearPadding(column: usize, rows: usize, stride: usize): void {
  for (let at = rows * 4; at < stride; at += 4) store<f32>(column + at, 0);
}

/** Zeroes the padding of new columns, and may do so to their last rows too. */
export function clearTails(panel: usize, columns: usize, rows: usize, stride: usize): void {
  for (const end = panel + columns * stride; panel < end; panel += stride)
    for (let at = (rows * 4) & ~15; at < stride; at += 16) v128.store(panel + at, f32x4.splat(0));
}

export function fill(out: usize, columns: usize, value: f32, rows: usize, stride: usize): void {
  for (const end = out + columns * stride; out < end; out += stride) {
    for (let at: usize = 0; at < stride; at += 16) v128.store(out + at, f32x4.splat(value));
    clearPadding(out, rows, stride);
  }
}

/** Each column of `out` is that of `source` times `factors`, row by row. */
export function multiplyRows(out: usize, source: usize, columns: usize, factors: usize, stride: usize): void {
  for (const end = source + columns * stride; source < end; source += stride, out += stride) {
    for (let at: usize = 0; at < stride; at += 16) {
      v128.store(out + at, f32x4.mul(v128.load(source + at), v128.load(factors + at)));
    }
  }
}

/** out += each row's sum of squares. */
export function addSquares(out: usize, source: usize, columns: usize, stride: usize): void {
  for (const end = source + columns * stride; source < end; source += stride) {
    for (let at: usize = 0; at < stride; at += 16) {
      const lanes = v128.load(source + at);
      v128.store(out + at, multiplyAdd(v128.load(out + at), lanes, lanes));
    }
  }
}

export function copyBytes(out: usize, source: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(out + at, v128.load(source + at));
  for (; at < bytes; at++) store<u8>(out + at, load<u8>(source + at));
}

export function scale(out: usize, source: usize, factor: f32, bytes: usize): void {
  const lanes = f32x4.splat(factor);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(out + at, f32x4.mul(v128.load(source + at), lanes));
}

/** out = exp(factor × source). */
export function exponentiate(out: usize, source: usize, factor: f32, rows: usize, stride: usize): void {
  const lanes = f32x4.splat(factor);
  for (let at: usize = 0; at < stride; at += 16) {
    v128.store(out + at, expLanes(f32x4.mul(v128.load(source + at), lanes)));
  }
  clearPadding(out, rows, stride);
}

/** Writes a column's sum and its sum of squares, taken in f64, to `out`. */
export function sumPowers(out: usize, column: usize, stride: usize): void {
  let sums = f64x2.splat(0);
  let squares = sums;
  for (let at: usize = 0; at < stride; at += 16) {
    const low = f64x2.promote_low_f32x4(v128.load64_zero(column + at));
    const high = f64x2.promote_low_f32x4(v128.load64_zero(column + at, 8));
    sums = f64x2.add(sums, f64x2.add(low, high));
    squares = f64x2.add(squares, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
  }
  v128.store(out, f64x2.add(f64x2.shuffle(sums, squares, 0, 2), f64x2.shuffle(sums, squares, 1, 3)));
}

/** out = (source - centre) × factor, for single columns. */
export function shiftAndScale(out: usize, source: usize, centre: f32, factor: f32, rows: usize, stride: usize): void {
  for (let at: usize = 0; at < stride; at += 16)
    v128.store(out + at, f32x4.mul(f32x4.sub(v128.load(source + at), f32x4.splat(centre)), f32x4.splat(factor)));
  clearPadding(out, rows, stride);
}

/** out = max(source, slope × source). */
export function kink(out: usize, source: usize, slope: f32, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const lanes = v128.load(source + at);
    v128.store(out + at, f32x4.pmax(lanes, f32x4.mul(lanes, f32x4.splat(slope))));
  }
}

/** out = source / max(least, divisors), for a positive `least`. */
export function divideRows(out: usize, source: usize, divisors: usize, least: f32, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f32x4.div(v128.load(source + at), f32x4.pmax(f32x4.splat(least), v128.load(divisors + at))));
}

/** out = 1 / √max(least, 1 + slope × source), for single columns. */
export function inverseRoots(out: usize, source: usize, slope: f32, least: f32, rows: usize, stride: usize): void {
  const ones = f32x4.splat(1);
  for (let at: usize = 0; at < stride; at += 16) {
    const lanes = f32x4.pmax(f32x4.splat(least), multiplyAdd(ones, v128.load(source + at), f32x4.splat(slope)));
    v128.store(out + at, f32x4.div(ones, f32x4.sqrt(lanes)));
  }
  clearPadding(out, rows, stride);
}

/** out = √|source|. */
export function squareRoots(out: usize, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(out + at, f32x4.sqrt(f32x4.abs(v128.load(source + at))));
}
