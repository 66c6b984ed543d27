// Rows that fall into numbered cells.
import { sumLanes } from "./lanes";

/** Adds each row to the i32 count of the cell that its f32 code names. */
export function countCodes(counts: usize, codes: usize, rows: usize): void {
  for (const end = codes + 4 * rows; codes < end; codes += 4) {
    const slot = counts + 4 * <usize>(<i32>load<f32>(codes));
    store<i32>(slot, load<i32>(slot) + 1);
  }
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

function addToGroup(sums: usize, code: usize, value: f32): void {
  const slot = sums + 8 * load<i32>(code);
  store<f64>(slot, load<f64>(slot) + value);
}

/** Adds each row's value to the f64 sum of the group that its i32 code names. */
export function sumByGroup(sums: usize, values: usize, codes: usize, rows: usize): void {
  const end = codes + 4 * rows;
  for (; codes + 16 <= end; codes += 16, values += 16) {
    if (areAlike(codes)) addToGroup(sums, codes, sumLanes(v128.load(values)));
    else {
      addToGroup(sums, codes, load<f32>(values));
      addToGroup(sums, codes + 4, load<f32>(values, 4));
      addToGroup(sums, codes + 8, load<f32>(values, 8));
      addToGroup(sums, codes + 12, load<f32>(values, 12));
    }
  }
  for (; codes < end; codes += 4, values += 4) addToGroup(sums, codes, load<f32>(values));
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
