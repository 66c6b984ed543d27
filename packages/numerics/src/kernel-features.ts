import { kernels } from "./kernels.js";
import { Panel } from "./panel.js";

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
