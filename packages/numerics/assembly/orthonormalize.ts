// Gram-Schmidt by blocks, so that nearly all its work is in the tiled products.
import { addProduct, crossProduct } from "./products";
import { scale } from "./rows";

/** Columns taken at a time: enough for the tiled kernels, few enough to stay well conditioned. */
const BLOCK: usize = 4;
/** A column with less than this share of its energy left is f32 rounding, and is dropped. */
const DEPENDENT: f64 = 1e-6;
/** Cancelling more energy than this magnifies rounding, which compounds from block to block unless the pass is repeated. */
const REPEAT_BELOW: f64 = 0.2;

// Of the block in hand: its Gram matrix; each column's energy before projection; and each kept column's weights on them.
const PRODUCTS = memory.data(128, 16);
const ENERGIES = memory.data(32, 16);
const WEIGHTS = memory.data(128, 16);
/** The least share of energy that a kept column of the latest block had left. */
let least: f64 = 1;

function at(vector: usize, index: usize): f64 {
  return load<f64>(vector + 8 * index);
}

/** Gram-Schmidt within the block, planned on its Gram matrix. Closes up `positions`, and returns how many are kept. */
function planBlock(size: usize, positions: usize, dependent: f64): usize {
  let kept: usize = 0;
  least = 1;
  for (let column: usize = 0; column < size; column++) {
    const own = WEIGHTS + 8 * BLOCK * kept;
    for (let k: usize = 0; k < size; k++) store<f64>(own + 8 * k, k === column ? 1 : 0);
    let energy = at(PRODUCTS, column * size + column);
    for (let earlier = WEIGHTS; earlier < own; earlier += 8 * BLOCK) {
      let overlap: f64 = 0;
      for (let k: usize = 0; k < column; k++) overlap += at(earlier, k) * at(PRODUCTS, k * size + column);
      for (let k: usize = 0; k < column; k++) store<f64>(own + 8 * k, at(own, k) - overlap * at(earlier, k));
      energy -= overlap * overlap;
    }
    if (!(energy > dependent * at(ENERGIES, column))) continue;
    least = min(least, energy / at(ENERGIES, column));
    for (let k: usize = 0; k <= column; k++) store<f64>(own + 8 * k, at(own, k) / sqrt(energy));
    store<u32>(positions + 4 * kept++, load<u32>(positions + 4 * column));
  }
  return kept;
}

/**
 * The block's products in PRODUCTS, with ENERGIES, once its overlaps with earlier columns are gone. With a ridge they
 * come from the block as it was, by Pythagoras, and so never understate what rounding has left in it.
 */
function measureBlock(block: usize, size: usize, stride: usize, overlaps: usize, done: usize, ridge: f64): void {
  crossProduct(block, size, block, size, stride, PRODUCTS, true);
  for (let column: usize = 0; column < size; column++) {
    for (let other: usize = 0; other <= column; other++) {
      let shared: f64 = 0;
      for (let k: usize = 0; k < done * size; k += size) shared += at(overlaps, k + column) * at(overlaps, k + other);
      let product = at(PRODUCTS, column * size + other);
      if (other === column) store<f64>(ENERGIES + 8 * column, ridge > 0 ? product : product + shared);
      if (ridge > 0) product += (other === column ? ridge * product : 0) - shared;
      store<f64>(PRODUCTS + 8 * (column * size + other), product);
      store<f64>(PRODUCTS + 8 * (other * size + column), product);
    }
  }
}

/** Makes a block orthonormal to the first `done` columns and in itself, stores it after them, and returns its new size. */
function placeBlock(
  panel: usize,
  done: usize,
  block: usize,
  size: usize,
  stride: usize,
  positions: usize,
  work: usize,
  ridge: f64,
): usize {
  const coefficients = work + BLOCK * stride;
  const weights = coefficients + 8 * BLOCK * done;
  crossProduct(panel, done, block, size, stride, coefficients, false);
  for (let k: usize = 0; k < done * size; k++) store<f32>(weights + 4 * k, <f32>-at(coefficients, k));
  if (ridge > 0) measureBlock(block, size, stride, coefficients, done, ridge);
  addProduct(block, size, panel, done, stride, weights);
  if (ridge === 0) measureBlock(block, size, stride, coefficients, done, 0);
  const kept = planBlock(size, positions, DEPENDENT + 2 * ridge);
  for (let k: usize = 0; k < size * kept; k++) {
    store<f32>(weights + 4 * k, <f32>at(WEIGHTS, BLOCK * (k % kept) + k / kept));
  }
  const target = panel + done * stride;
  scale(work, block, 1, size * stride);
  scale(target, target, 0, kept * stride);
  addProduct(target, kept, work, size, stride, weights);
  return kept;
}

/** The bytes of `work` that `orthonormalize` needs. */
export function orthonormalizeBytes(columns: usize, stride: usize): usize {
  return BLOCK * (stride + 12 * (columns + BLOCK));
}

/** Writes the first `positions` of the new columns that are kept, and returns how many. */
export function orthonormalize(
  panel: usize,
  columns: usize,
  done: usize,
  stride: usize,
  positions: usize,
  work: usize,
  ridge: f64,
): usize {
  let end = done;
  for (let first = done; first < columns; first += BLOCK) {
    const size = min(BLOCK, columns - first);
    const own = positions + 4 * (end - done);
    for (let k: usize = 0; k < size; k++) store<u32>(own + 4 * k, <u32>(first + k));
    const kept = placeBlock(panel, end, panel + first * stride, size, stride, own, work, ridge);
    const repeats = ridge === 0 && least < REPEAT_BELOW;
    end += repeats ? placeBlock(panel, end, panel + end * stride, kept, stride, own, work, 0) : kept;
  }
  return end - done;
}
