import { kernels } from "./kernels.js";
import { Panel } from "./panel.js";

function product(a: Panel, b: Panel, lowerOnly: boolean): Float64Array {
  const module = kernels();
  const out = module.float64(a.columns * b.columns);
  module.exports.crossProduct(a.address, a.columns, b.address, b.columns, a.stride, out.byteOffset, Number(lowerOnly));
  return out;
}

/** aᵀb, row-major. Like a panel, it lives until the enclosing `withPanels` ends. */
export function crossProduct(a: Panel, b: Panel): Float64Array {
  return product(a, b, false);
}

/** aᵀa, row-major, for half the work of `crossProduct`. */
export function gram(a: Panel): Float64Array {
  const out = product(a, a, true);
  for (let i = 0; i < a.columns; i++) {
    for (let j = 0; j < i; j++) out[j * a.columns + i] = out[i * a.columns + j];
  }
  return out;
}

/** target += factor × basis × weights, the weights being row-major with a row for each basis column. */
export function addProduct(target: Panel, basis: Panel, weights: ArrayLike<number>, factor = 1): void {
  const module = kernels();
  const count = basis.columns * target.columns;
  const scaled = module.allocate(4 * count);
  const { floats } = module;
  for (let at = 0; at < count; at++) floats[scaled / 4 + at] = factor * weights[at];
  module.exports.addProduct(target.address, target.columns, basis.address, basis.columns, target.stride, scaled);
}

/** Leaves in `target` its residuals from an orthonormal `basis`, and returns the coefficients. */
export function projectOff(target: Panel, basis: Panel): Float64Array {
  const coefficients = crossProduct(basis, target);
  addProduct(target, basis, coefficients, -1);
  return coefficients;
}

/** out = source times the single column `factors`, row by row. */
export function multiplyRows(out: Panel, source: Panel, factors: Panel): void {
  kernels().exports.multiplyRows(out.address, source.address, source.columns, factors.address, source.stride);
}

/** Adds each row's sum of squares to the single column `out`. */
export function addSquares(out: Panel, source: Panel): void {
  kernels().exports.addSquares(out.address, source.address, source.columns, source.stride);
}

/** out = factor × source. */
export function copyScaled(out: Panel, source: Panel, factor = 1): void {
  kernels().exports.scale(out.address, source.address, factor, source.columns * source.stride);
}

/** Of a single column, in double precision. */
export function momentsOf(column: Panel): { mean: number; variance: number } {
  const sums = kernels().float64(2);
  kernels().exports.sumPowers(sums.byteOffset, column.address, column.stride);
  const mean = sums[0] / column.rows;
  return { mean, variance: Math.max(0, sums[1] / column.rows - mean * mean) };
}

/** Gives a single column mean 0 and variance 1, in a new panel. A constant becomes all zeros. */
export function standardized(column: Panel): Panel {
  const { mean, variance } = momentsOf(column);
  const out = Panel.allocate(column.rows, 1);
  kernels().exports.shiftAndScale(
    out.address,
    column.address,
    mean,
    1 / (Math.sqrt(variance) || 1),
    out.rows,
    out.stride,
  );
  return out;
}

/** How many rows of a single column have each whole number below `count`. It lives as long as panels do. */
export function countCodes(codes: Panel, count: number): Int32Array {
  const counts = kernels().int32(count).fill(0);
  kernels().exports.countCodes(counts.byteOffset, codes.address, codes.rows);
  return counts;
}

/** Each row's largest column. It lives as long as panels do. */
export function largestColumns({ address, columns, rows, stride }: Panel): Int32Array {
  const places = kernels().int32(stride / 4);
  kernels().exports.largestColumns(places.byteOffset, address, columns, stride);
  return places.subarray(0, rows);
}

/** total += f(x), for single columns. `table` has f at even steps from -reach to reach, beyond which it levels off. */
export function addInterpolated(total: Panel, x: Panel, table: ArrayLike<number>, reach: number): void {
  const [points, steps] = [kernels().float32(table.length), table.length - 1];
  points.set(table);
  kernels().exports.addInterpolated(
    total.address,
    x.address,
    points.byteOffset,
    steps,
    steps / 2,
    steps / 2 / reach,
    x.rows,
  );
}
