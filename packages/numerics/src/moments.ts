import { asDoubles } from "@causeflow/core";

// V8 compiles a long loop while it runs, and then falls out of that code at each step after it that it has not yet seen,
// call after call. So here and elsewhere a hot loop is the end of its function.
function total(values: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row];
  return sum;
}

function squaresAbout(values: Float64Array, center: number): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += (values[row] - center) * (values[row] - center);
  return sum;
}

function rescale(values: Float64Array, center: number, unit: number): Float64Array {
  for (let row = 0; row < values.length; row++) values[row] = (values[row] - center) / unit;
  return values;
}

export function mean(values: ArrayLike<number>): number {
  return total(asDoubles(values)) / values.length;
}

/** The population variance: it divides by the count. */
export function variance(column: ArrayLike<number>): number {
  const values = asDoubles(column);
  return squaresAbout(values, mean(values)) / values.length;
}

/** The column with mean 0 and variance 1, which is (value - center) / unit. A constant becomes all zeros. */
export function withoutUnits(column: ArrayLike<number>): { values: Float64Array; center: number; unit: number } {
  const values = new Float64Array(column);
  const center = mean(values);
  const unit = Math.sqrt(squaresAbout(values, center) / values.length) || 1;
  return { values: rescale(values, center, unit), center, unit };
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
