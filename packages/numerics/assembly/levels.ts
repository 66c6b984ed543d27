// Rows that fall into numbered cells.

function addOne(counts: usize, offset: i32): void {
  store<i32>(counts + offset, load<i32>(counts + offset) + 1);
}

/** Adds each row to the i32 count of the cell that its f32 code names. */
export function countCodes(counts: usize, codes: usize, rows: usize): void {
  const end = codes + 4 * rows;
  for (; codes + 16 <= end; codes += 16) {
    const offsets = i32x4.shl(i32x4.trunc_sat_f32x4_s(v128.load(codes)), 2);
    addOne(counts, i32x4.extract_lane(offsets, 0));
    addOne(counts, i32x4.extract_lane(offsets, 1));
    addOne(counts, i32x4.extract_lane(offsets, 2));
    addOne(counts, i32x4.extract_lane(offsets, 3));
  }
  for (; codes < end; codes += 4) addOne(counts, 4 * <i32>load<f32>(codes));
}

/** Writes each row's largest column, as an i32. The first wins a tie. */
export function largestColumns(out: usize, source: usize, columns: usize, stride: usize): void {
  for (let at: usize = 0; at < stride; at += 16) {
    let best = v128.load(source + at);
    let places = i32x4.splat(0);
    for (let column: usize = 1; column < columns; column++) {
      const lanes = v128.load(source + column * stride + at);
      places = v128.bitselect(i32x4.splat(<i32>column), places, f32x4.gt(lanes, best));
      best = f32x4.pmax(best, lanes);
    }
    v128.store(out + at, places);
  }
}

/** Whether the four i32 codes at this address are the same. Rows often come in runs of one group. */
function areAlike(codes: usize): bool {
  return i32x4.all_true(i32x4.eq(v128.load(codes), v128.load32_splat(codes)));
}

/** Adds four f32 to the four f64 sums of the group whose i32 code is at this address. */
function addToGroup(sums: usize, code: usize, lanes: v128): void {
  const slot = sums + 32 * load<i32>(code);
  v128.store(slot, f64x2.add(v128.load(slot), f64x2.promote_low_f32x4(lanes)));
  const high = f64x2.promote_low_f32x4(f32x4.shuffle(lanes, lanes, 2, 3, 2, 3));
  v128.store(slot, f64x2.add(v128.load(slot, 16), high), 16);
}

/** Adds the rows of four columns to the four f64 sums of their groups. The i32 `codes` fill `bytes`, in whole fours. */
export function sumByGroup(sums: usize, a: usize, b: usize, c: usize, d: usize, codes: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const lowAb = f32x4.shuffle(v128.load(a + at), v128.load(b + at), 0, 4, 1, 5);
    const highAb = f32x4.shuffle(v128.load(a + at), v128.load(b + at), 2, 6, 3, 7);
    const lowCd = f32x4.shuffle(v128.load(c + at), v128.load(d + at), 0, 4, 1, 5);
    const highCd = f32x4.shuffle(v128.load(c + at), v128.load(d + at), 2, 6, 3, 7);
    const first = f64x2.shuffle(lowAb, lowCd, 0, 2);
    const second = f64x2.shuffle(lowAb, lowCd, 1, 3);
    const third = f64x2.shuffle(highAb, highCd, 0, 2);
    const fourth = f64x2.shuffle(highAb, highCd, 1, 3);
    if (areAlike(codes + at))
      addToGroup(sums, codes + at, f32x4.add(f32x4.add(first, second), f32x4.add(third, fourth)));
    else {
      addToGroup(sums, codes + at, first);
      addToGroup(sums, codes + at + 4, second);
      addToGroup(sums, codes + at + 8, third);
      addToGroup(sums, codes + at + 12, fourth);
    }
  }
}

/** Takes from each row the f32 mean of its group. */
export function subtractByGroup(values: usize, means: usize, codes: usize, rows: usize): void {
  let at: usize = 0;
  for (; at + 16 <= rows * 4; at += 16) {
    let lanes = v128.load32_zero(means + 4 * load<i32>(codes + at));
    lanes = v128.load_lane<i32>(means + 4 * load<i32>(codes + at, 4), lanes, 1);
    lanes = v128.load_lane<i32>(means + 4 * load<i32>(codes + at, 8), lanes, 2);
    lanes = v128.load_lane<i32>(means + 4 * load<i32>(codes + at, 12), lanes, 3);
    v128.store(values + at, f32x4.sub(v128.load(values + at), lanes));
  }
  for (; at < rows * 4; at += 4)
    store<f32>(values + at, load<f32>(values + at) - load<f32>(means + 4 * load<i32>(codes + at)));
}
