import { asDoubles } from "@causeflow/core";

export function mean(column: ArrayLike<number>): number {
  const values = asDoubles(column);
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row];
  return sum / values.length;
}

/** The population variance: it divides by the count. */
export function variance(column: ArrayLike<number>): number {
  const values = asDoubles(column);
  return varianceAbout(values, mean(values));
}

function varianceAbout(values: Float64Array, center: number): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += (values[row] - center) * (values[row] - center);
  return sum / values.length;
}

/** The column with mean 0 and variance 1, which is (value - center) / unit. A constant becomes all zeros. */
export function withoutUnits(column: ArrayLike<number>): { values: Float64Array; center: number; unit: number } {
  const values = new Float64Array(column);
  const center = mean(values);
  const unit = Math.sqrt(varianceAbout(values, center)) || 1;
  for (let row = 0; row < values.length; row++) values[row] = (values[row] - center) / unit;
  return { values, center, unit };
}

export function standardize(column: ArrayLike<number>): Float64Array {
  return withoutUnits(column).values;
}

/** The quantile of ascending values, interpolated linearly. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = share * (sorted.length - 1);
  const low = Math.floor(position);
  return sorted[low] + (position - low) * (sorted[Math.ceil(position)] - sorted[low]);
}
