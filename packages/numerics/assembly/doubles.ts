// Columns of f64, for bases too ill conditioned for f32. Each has a whole number of eights, and is zero past its rows.

export function dotDoubles(a: usize, b: usize, bytes: usize): f64 {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (let at: usize = 0; at < bytes; at += 64) {
    s0 = f64x2.add(s0, f64x2.mul(v128.load(a + at), v128.load(b + at)));
    s1 = f64x2.add(s1, f64x2.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
    s2 = f64x2.add(s2, f64x2.mul(v128.load(a + at, 32), v128.load(b + at, 32)));
    s3 = f64x2.add(s3, f64x2.mul(v128.load(a + at, 48), v128.load(b + at, 48)));
  }
  const sum = f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3));
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** target = own × target + times × source. */
export function mixDoubles(target: usize, own: f64, source: usize, times: f64, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const kept = f64x2.mul(v128.load(target + at), f64x2.splat(own));
    v128.store(target + at, f64x2.add(kept, f64x2.mul(v128.load(source + at), f64x2.splat(times))));
  }
}

/** Writes the column as f32. */
export function narrow(out: usize, source: usize, bytes: usize): void {
  for (const end = source + bytes; source < end; source += 16, out += 8)
    v128.store_lane<i64>(out, f32x4.demote_f64x2_zero(v128.load(source)), 0);
}

/** The reverse of `narrow`, for as many `bytes` of f64. */
export function widen(out: usize, source: usize, bytes: usize): void {
  for (const end = out + bytes; out < end; out += 16, source += 8)
    v128.store(out, f64x2.promote_low_f32x4(v128.load64_zero(source)));
}

function cubePast(x: v128, knot: f64): v128 {
  const past = f64x2.pmax(f64x2.sub(x, f64x2.splat(knot)), f64x2.splat(0));
  return f64x2.mul(f64x2.mul(past, past), past);
}

/** out = a truncated cubic of x at `knot` that is straight outside `low` and `high`. */
export function naturalCubic(out: usize, x: usize, knot: f64, low: f64, high: f64, rows: usize, bytes: usize): void {
  const inner = f64x2.splat(1 / (high - knot));
  const outer = f64x2.splat(1 / (high - low));
  for (let at: usize = 0; at < bytes; at += 16) {
    const lanes = v128.load(x + at);
    const beyond = cubePast(lanes, high);
    const own = f64x2.mul(f64x2.sub(cubePast(lanes, knot), beyond), inner);
    v128.store(out + at, f64x2.sub(own, f64x2.mul(f64x2.sub(cubePast(lanes, low), beyond), outer)));
  }
  for (let at = rows * 8; at < bytes; at += 8) store<f64>(out + at, 0);
}
