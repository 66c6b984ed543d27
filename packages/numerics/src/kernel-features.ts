import { type Explained, explainedBy } from "./explained.js";
import { kernels } from "./kernels.js";
import { Panel } from "./panel.js";
import { copyScaled, crossProduct, gram } from "./panel-math.js";

/**
 * Fills `out` with a low-rank factor L of the kernel exp(-gamma × squared distance) between the rows of `points`, and
 * returns the columns used. It stops once the mean diagonal of K - L Lᵀ is below `tolerance`. Pivots go by row
 * position, so callers put rows in a canonical order.
 */
export function gaussianFactor(out: Panel, points: Panel, gamma: number, tolerance = 0): Panel {
  const module = kernels();
  const rank = module.scope(() =>
    module.exports.pivotedCholesky(
      out.address,
      out.columns,
      points.address,
      points.columns,
      gamma,
      tolerance,
      Panel.filled(out.rows, 1, 1).address,
      module.float32(out.columns).byteOffset,
      out.rows,
      out.stride,
    ),
  );
  return out.slice(0, rank);
}

/**
 * Fills `out` with the leading eigenfunctions of the Gaussian kernel of this `bandwidth` under a standard normal law,
 * at the single column `x`. They are Hermite functions (Zhu, Williams, Rohwer and Morciniec, 1998).
 */
export function gaussianEigenfunctions(out: Panel, x: Panel, bandwidth: number): void {
  const spread = Math.sqrt(1 / 16 + 1 / (4 * bandwidth ** 2));
  const { address, columns, rows, stride } = out;
  kernels().exports.hermiteFunctions(address, columns, x.address, spread - 1 / 4, 2 * Math.sqrt(spread), rows, stride);
}

/** A constant, a standardized column, and kernel features of that: `count` columns after the constant. */
export function smoothFunctions(x: Panel, count: number, bandwidth: number): Panel {
  const panel = Panel.allocate(x.rows, 1 + count);
  panel.slice(0, 1).fill(1);
  copyScaled(panel.slice(1), x);
  gaussianEigenfunctions(panel.slice(2), x, bandwidth);
  return panel;
}

/** Single-precision products cannot tell a column with less than this share of its energy left from rounding. */
const SPENT = 1e-5;

/** What some `smoothFunctions` explain of the columns of each target, beyond the constant. */
export function explainedBySmooth(functions: Panel, targets: readonly Panel[]): Explained[] {
  const products = gram(functions);
  return targets.map((target) => explainedBy(products, crossProduct(functions, target), SPENT, 1));
}
