// Row-by-row operations.
import { expLanes, multiplyAdd } from "./lanes";

export function clearPadding(column: usize, rows: usize, stride: usize): void {
  for (let at = rows * 4; at < stride; at += 4) store<f32>(column + at, 0);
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
