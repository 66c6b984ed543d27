import { quantile, standardize } from "@causeflow/numerics";

/** Quantiles, coarse to fine, so that each longer run of columns refines the shorter. */
const INNER_KNOTS = [0.5, 0.17, 0.83, 0.33, 0.67, 0.06, 0.94];
/** The spline is straight beyond this share of the rows at either end. */
const OUTER_KNOT = 0.005;
/** A column with less than this share of its variance left adds nothing, as when knots fall on tied values. */
const REDUNDANT = 1e-10;

function residualize(column: Float64Array, basis: Float64Array[]): number {
  for (const earlier of basis) {
    let overlap = 0;
    for (let row = 0; row < column.length; row++) overlap += column[row] * earlier[row];
    overlap /= column.length;
    for (let row = 0; row < column.length; row++) column[row] -= overlap * earlier[row];
  }
  let energy = 0;
  for (let row = 0; row < column.length; row++) energy += column[row] * column[row];
  return energy / column.length;
}

/** Uncorrelated, standardized columns that span natural cubic splines of x; the first is x itself. */
export function splineBasis(x: Float64Array): Float64Array[] {
  const sorted = x.toSorted();
  const [low, high] = [quantile(sorted, OUTER_KNOT), quantile(sorted, 1 - OUTER_KNOT)];
  const cube = (value: number): number => (value > 0 ? value * value * value : 0);
  const basis = [standardize(x)];
  for (const knot of INNER_KNOTS.map((share) => quantile(sorted, share))) {
    if (!(low < knot && knot < high)) continue;
    const raw = new Float64Array(x.length);
    for (let row = 0; row < x.length; row++) {
      const beyond = cube(x[row] - high);
      raw[row] = (cube(x[row] - knot) - beyond) / (high - knot) - (cube(x[row] - low) - beyond) / (high - low);
    }
    const column = standardize(raw);
    if (residualize(column, basis) > REDUNDANT) basis.push(standardize(column));
  }
  return basis;
}
