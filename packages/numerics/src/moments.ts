export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row];
  return sum / values.length;
}

/** The population variance: it divides by the count. */
export function variance(values: ArrayLike<number>): number {
  return varianceAbout(values, mean(values));
}

function varianceAbout(values: ArrayLike<number>, center: number): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += (values[row] - center) * (values[row] - center);
  return sum / values.length;
}

/** Mean 0 and variance 1; a constant becomes all zeros. */
export function standardize(values: ArrayLike<number>): Float64Array {
  const center = mean(values);
  const deviation = Math.sqrt(varianceAbout(values, center)) || 1;
  const result = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) result[row] = (values[row] - center) / deviation;
  return result;
}

/** The quantile of ascending values, interpolated linearly. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = share * (sorted.length - 1);
  const low = Math.floor(position);
  return sorted[low] + (position - low) * (sorted[Math.ceil(position)] - sorted[low]);
}
