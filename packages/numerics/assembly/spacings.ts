// The entropy of a sample shows in the gaps between its f64 values, once they are in ascending order.

/** The sum of the logarithms of each value's window (Vasicek, 1976), in `unit`s. A step counts as `least` at the least. */
export function logSpacings(sorted: usize, rows: i32, reach: i32, unit: f64, least: f64): f64 {
  const last = rows - 1;
  let sum: f64 = 0;
  let product: f64 = 1;
  for (let at = 0; at <= last; at++) {
    // Windows narrow towards the ends, or the extremes' chance positions would count many times over.
    const span = min(reach, 1 + (min(at, last - at) >> 1));
    const width = unit * (load<f64>(sorted + 8 * min(last, at + span)) - load<f64>(sorted + 8 * max(0, at - span)));
    product *= max(width, least * span);
    // One logarithm serves many spacings.
    if ((at & 31) === 31) {
      sum += Math.log(product);
      product = 1;
    }
  }
  return sum + Math.log(product);
}
