// Rows that fall into numbered cells.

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
