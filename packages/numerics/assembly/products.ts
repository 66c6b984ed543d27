// Matrix products, in tiles of eight accumulators, which is what fits in the registers beside their operands.
import { multiplyAdd, sumLanes } from "./lanes";

/** Rows are summed in f32 only within a block, and blocks in f64. A block of a wide matrix also fits the cache. */
const BLOCK_BYTES: usize = 4096;

function addTo(address: usize, lanes: v128): void {
  store<f64>(address, load<f64>(address) + <f64>sumLanes(lanes));
}

function twoProducts(column: usize, low: v128, high: v128): v128 {
  return multiplyAdd(f32x4.mul(v128.load(column), low), v128.load(column, 16), high);
}

/** Four columns of `a` against two of `b`; `out` steps by `outRow` bytes for each column of `a`. */
function dotFourByTwo(a: usize, b: usize, stride: usize, bytes: usize, out: usize, outRow: usize): void {
  let s00 = f32x4.splat(0);
  let s01 = s00;
  let s10 = s00;
  let s11 = s00;
  let s20 = s00;
  let s21 = s00;
  let s30 = s00;
  let s31 = s00;
  const twoStrides = stride * 2;
  const end = a + bytes;
  do {
    const left = v128.load(b);
    const right = v128.load(b + stride);
    let lanes = v128.load(a);
    s00 = multiplyAdd(s00, lanes, left);
    s01 = multiplyAdd(s01, lanes, right);
    lanes = v128.load(a + stride);
    s10 = multiplyAdd(s10, lanes, left);
    s11 = multiplyAdd(s11, lanes, right);
    lanes = v128.load(a + twoStrides);
    s20 = multiplyAdd(s20, lanes, left);
    s21 = multiplyAdd(s21, lanes, right);
    lanes = v128.load(a + twoStrides + stride);
    s30 = multiplyAdd(s30, lanes, left);
    s31 = multiplyAdd(s31, lanes, right);
    a += 16;
    b += 16;
  } while (a < end);
  addTo(out, s00);
  addTo(out + 8, s01);
  addTo(out + outRow, s10);
  addTo(out + outRow + 8, s11);
  addTo(out + 2 * outRow, s20);
  addTo(out + 2 * outRow + 8, s21);
  addTo(out + 3 * outRow, s30);
  addTo(out + 3 * outRow + 8, s31);
}

/** Four columns against one; `out` steps by `outStep` bytes for each of the four. */
function dotFourByOne(four: usize, one: usize, stride: usize, bytes: usize, out: usize, outStep: usize): void {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  const twoStrides = stride * 2;
  const end = four + bytes;
  do {
    const low = v128.load(one);
    const high = v128.load(one, 16);
    s0 = f32x4.add(s0, twoProducts(four, low, high));
    s1 = f32x4.add(s1, twoProducts(four + stride, low, high));
    s2 = f32x4.add(s2, twoProducts(four + twoStrides, low, high));
    s3 = f32x4.add(s3, twoProducts(four + twoStrides + stride, low, high));
    four += 32;
    one += 32;
  } while (four < end);
  addTo(out, s0);
  addTo(out + outStep, s1);
  addTo(out + 2 * outStep, s2);
  addTo(out + 3 * outStep, s3);
}

function dot(a: usize, b: usize, bytes: usize, out: usize): void {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  const end = a + bytes;
  do {
    s0 = multiplyAdd(s0, v128.load(a), v128.load(b));
    s1 = multiplyAdd(s1, v128.load(a, 16), v128.load(b, 16));
    s2 = multiplyAdd(s2, v128.load(a, 32), v128.load(b, 32));
    s3 = multiplyAdd(s3, v128.load(a, 48), v128.load(b, 48));
    a += 64;
    b += 64;
  } while (a < end);
  addTo(out, f32x4.add(f32x4.add(s0, s1), f32x4.add(s2, s3)));
}

/** out = aᵀb, as row-major f64. With `lowerOnly`, entries above the diagonal may be left out. */
export function crossProduct(
  a: usize,
  aColumns: usize,
  b: usize,
  bColumns: usize,
  stride: usize,
  out: usize,
  lowerOnly: bool,
): void {
  const outRow = bColumns * 8;
  memory.fill(out, 0, aColumns * outRow);
  for (let start: usize = 0, bytes: usize = 0; start < stride; start += bytes) {
    bytes = stride - start < 2 * BLOCK_BYTES ? stride - start : BLOCK_BYTES;
    for (let i: usize = 0, height: usize = 0; i < aColumns; i += height) {
      height = i + 4 <= aColumns ? 4 : 1;
      const width = lowerOnly ? i + height : bColumns;
      const widest: usize = height === 4 ? 2 : 4;
      const left = a + i * stride + start;
      for (let j: usize = 0, step: usize = 0; j < width; j += step) {
        const right = b + j * stride + start;
        const cell = out + i * outRow + 8 * j;
        step = j + widest <= width ? widest : 1;
        if (step === 2) dotFourByTwo(left, right, stride, bytes, cell, outRow);
        else if (step === 4) dotFourByOne(right, left, stride, bytes, cell, 8);
        else if (height === 4) dotFourByOne(left, right, stride, bytes, cell, outRow);
        else dot(left, right, bytes, cell);
      }
    }
  }
}

/** Sixteen rows of two target columns; `weights` steps by `weightRow` bytes for each basis column. */
function addToTwo(target: usize, basis: usize, end: usize, stride: usize, weights: usize, weightRow: usize): void {
  const second = target + stride;
  let s00 = v128.load(target);
  let s01 = v128.load(target, 16);
  let s02 = v128.load(target, 32);
  let s03 = v128.load(target, 48);
  let s10 = v128.load(second);
  let s11 = v128.load(second, 16);
  let s12 = v128.load(second, 32);
  let s13 = v128.load(second, 48);
  do {
    const left = v128.load32_splat(weights);
    const right = v128.load32_splat(weights, 4);
    let lanes = v128.load(basis);
    s00 = multiplyAdd(s00, lanes, left);
    s10 = multiplyAdd(s10, lanes, right);
    lanes = v128.load(basis, 16);
    s01 = multiplyAdd(s01, lanes, left);
    s11 = multiplyAdd(s11, lanes, right);
    lanes = v128.load(basis, 32);
    s02 = multiplyAdd(s02, lanes, left);
    s12 = multiplyAdd(s12, lanes, right);
    lanes = v128.load(basis, 48);
    s03 = multiplyAdd(s03, lanes, left);
    s13 = multiplyAdd(s13, lanes, right);
    basis += stride;
    weights += weightRow;
  } while (basis < end);
  v128.store(target, s00);
  v128.store(target, s01, 16);
  v128.store(target, s02, 32);
  v128.store(target, s03, 48);
  v128.store(second, s10);
  v128.store(second, s11, 16);
  v128.store(second, s12, 32);
  v128.store(second, s13, 48);
}

/** One target column. A tile of it would wait on memory, so whole columns stream by, four at a time. */
function addToOne(target: usize, basis: usize, end: usize, stride: usize, weights: usize, weightRow: usize): void {
  for (; basis + 3 * stride < end; basis += 4 * stride, weights += 4 * weightRow) {
    const w0 = v128.load32_splat(weights);
    const w1 = v128.load32_splat(weights + weightRow);
    const w2 = v128.load32_splat(weights + 2 * weightRow);
    const w3 = v128.load32_splat(weights + 3 * weightRow);
    const second = basis + stride;
    const third = second + stride;
    const fourth = third + stride;
    for (let at: usize = 0; at < stride; at += 32) {
      const low = multiplyAdd(
        multiplyAdd(v128.load(target + at), v128.load(basis + at), w0),
        v128.load(second + at),
        w1,
      );
      const high = multiplyAdd(
        multiplyAdd(v128.load(target + at, 16), v128.load(basis + at, 16), w0),
        v128.load(second + at, 16),
        w1,
      );
      v128.store(target + at, multiplyAdd(multiplyAdd(low, v128.load(third + at), w2), v128.load(fourth + at), w3));
      v128.store(
        target + at,
        multiplyAdd(multiplyAdd(high, v128.load(third + at, 16), w2), v128.load(fourth + at, 16), w3),
        16,
      );
    }
  }
  for (; basis < end; basis += stride, weights += weightRow) {
    const weight = v128.load32_splat(weights);
    for (let at: usize = 0; at < stride; at += 16) {
      v128.store(target + at, multiplyAdd(v128.load(target + at), v128.load(basis + at), weight));
    }
  }
}

/** target += basis × weights, the weights being row-major f32. */
export function addProduct(
  target: usize,
  targetColumns: usize,
  basis: usize,
  basisColumns: usize,
  stride: usize,
  weights: usize,
): void {
  if (basisColumns === 0) return;
  const end = basis + basisColumns * stride;
  const weightRow = targetColumns * 4;
  const paired = targetColumns & ~1;
  for (let row: usize = 0; row < stride; row += 64) {
    for (let j: usize = 0; j < paired; j += 2) {
      addToTwo(target + j * stride + row, basis + row, end, stride, weights + 4 * j, weightRow);
    }
  }
  if (paired < targetColumns) addToOne(target + paired * stride, basis, end, stride, weights + 4 * paired, weightRow);
}
