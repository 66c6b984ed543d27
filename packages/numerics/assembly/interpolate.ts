import { multiplyAdd } from "./lanes";
import { clearPadding } from "./rows";

/** Adds to `total` a function that is given at `steps` + 1 even points, at shift + stretch × x, and levels off beyond them. */
export function addInterpolated(
  total: usize,
  x: usize,
  table: usize,
  steps: f32,
  shift: f32,
  stretch: f32,
  rows: usize,
): void {
  for (let at: usize = 0; at < 4 * rows; at += 16) {
    const unbounded = f32x4.add(f32x4.splat(shift), f32x4.mul(f32x4.splat(stretch), v128.load(x + at)));
    const places = f32x4.pmin(f32x4.splat(steps * 0.99999), f32x4.pmax(f32x4.splat(0), unbounded));
    const floors = f32x4.floor(places);
    const cells = i32x4.add(i32x4.splat(<i32>table), i32x4.shl(i32x4.trunc_sat_f32x4_s(floors), 2));
    const first = v128.load64_lane(
      <usize>i32x4.extract_lane(cells, 1),
      v128.load64_zero(<usize>i32x4.extract_lane(cells, 0)),
      1,
    );
    const second = v128.load64_lane(
      <usize>i32x4.extract_lane(cells, 3),
      v128.load64_zero(<usize>i32x4.extract_lane(cells, 2)),
      1,
    );
    const low = f32x4.shuffle(first, second, 0, 2, 4, 6);
    const rise = f32x4.sub(f32x4.shuffle(first, second, 1, 3, 5, 7), low);
    v128.store(total + at, f32x4.add(v128.load(total + at), multiplyAdd(low, rise, f32x4.sub(places, floors))));
  }
  clearPadding(total, rows, (4 * rows + 15) & ~15);
}
