// Radix sort, a byte at a time, several times quicker than comparing.

/** The bytes of one digit's 256 counts. */
const COUNTS: usize = 1024;

/** An unsigned number in the same order as the value. Both zeros are alike, and NaN is last. */
export function keyOf(value: f64): u64 {
  const bits = reinterpret<u64>(value + 0);
  return Number.isNaN(value) ? u64.MAX_VALUE : bits ^ (<u64>(<i64>bits >> 63) | ((<u64>1) << 63));
}

/** A stable sort of the positions at `from` into `to`, by the key bytes at `digits`. */
function scatter(from: usize, to: usize, rows: usize, digits: usize, counts: usize): void {
  for (let slot = counts, next = to; slot < counts + COUNTS; slot += 4) {
    const bytes = load<u32>(slot);
    store<u32>(slot, <u32>next);
    next += bytes;
  }
  for (let at = from; at < from + 4 * rows; at += 4) {
    const row = load<u32>(at);
    const slot = counts + 4 * <usize>load<u8>(digits + 8 * row);
    const place = load<u32>(slot);
    store<u32>(place, row);
    store<u32>(slot, place + 4);
  }
}

/** Writes the values in `order` to `sorted`, and finishes both by insertion. Says whether they were near enough for that. */
function finishByInsertion(order: usize, sorted: usize, values: usize, rows: usize): bool {
  let movesLeft = 4 * <i32>rows;
  for (let at: usize = 0; at < rows && movesLeft >= 0; at++) {
    const row = load<u32>(order + 4 * at);
    const value = load<f64>(values + 8 * row);
    let place = at;
    for (; place > 0 && !(load<f64>(sorted + 8 * place - 8) <= value) && !Number.isNaN(value); place--, movesLeft--) {
      store<u32>(order + 4 * place, load<u32>(order + 4 * place - 4));
      store<f64>(sorted + 8 * place, load<f64>(sorted + 8 * place - 8));
    }
    store<u32>(order + 4 * place, row);
    store<f64>(sorted + 8 * place, value);
  }
  return movesLeft >= 0;
}

/** Sorts `order` stably by the two bytes of each key from `digits` on. */
function sortByPair(order: usize, digits: usize, rows: usize, spare: usize, counts: usize): void {
  memory.fill(counts, 0, 2 * COUNTS);
  for (let at = digits; at < digits + 8 * rows; at += 8) {
    const low = counts + 4 * <usize>load<u8>(at);
    const high = counts + COUNTS + 4 * <usize>load<u8>(at, 1);
    store<u32>(low, load<u32>(low) + 4);
    store<u32>(high, load<u32>(high) + 4);
  }
  scatter(order, spare, rows, digits, counts);
  scatter(spare, order, rows, digits + 1, counts + COUNTS);
}

/** Writes each value's place between the least and the greatest as two bytes, where its key would be. Most columns need no more. */
function writePlaces(keys: usize, values: usize, rows: usize): void {
  let least = f64x2.splat(Infinity);
  let most = f64x2.splat(-Infinity);
  for (let at = values; at + 16 <= values + 8 * rows; at += 16) {
    least = f64x2.pmin(least, v128.load(at));
    most = f64x2.pmax(most, v128.load(at));
  }
  const low = min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1));
  const scale = f64x2.splat(65_535 / (max(f64x2.extract_lane(most, 0), f64x2.extract_lane(most, 1)) - low));
  for (let at: usize = 0; at < 8 * rows; at += 16) {
    // NaN gets the last place. Adding 2^52 leaves a whole number in the low bits.
    const place = f64x2.pmin(
      f64x2.splat(65_535),
      f64x2.mul(f64x2.sub(v128.load(values + at), f64x2.splat(low)), scale),
    );
    v128.store(keys + at, f64x2.add(f64x2.pmax(place, f64x2.splat(0)), f64x2.splat(4_503_599_627_370_496)));
  }
}

/**
 * Writes to `order` the positions of the f64 `values` from least to greatest, ties keeping their order, and to `sorted`
 * the values in that order. `spare` has room for 512 positions more than `order`, and the f64 arrays for an even number.
 */
export function sortValues(order: usize, sorted: usize, values: usize, rows: usize, spare: usize): void {
  const keys = sorted;
  const counts = spare + 4 * rows;
  for (let row: usize = 0; row < rows; row++) store<u32>(order + 4 * row, <u32>row);
  writePlaces(keys, values, rows);
  sortByPair(order, keys, rows, spare, counts);
  // Each try takes more of the keys' bytes: none, the upper half, and then all.
  for (let bytes: usize = 4; !finishByInsertion(order, sorted, values, rows); bytes += 4) {
    for (let at: usize = 0; at < 8 * rows; at += 8) store<u64>(keys + at, keyOf(load<f64>(values + at)));
    for (let first: usize = 8 - bytes; first < 8; first += 2) sortByPair(order, keys + first, rows, spare, counts);
  }
}
