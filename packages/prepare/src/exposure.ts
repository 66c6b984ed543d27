// Sales rise together as genes do, but what they have in common may be in the table: the visitors.

import { present } from "@causeflow/core";
import { mean, variance } from "@causeflow/numerics";
import { geneOf } from "./depth-draw.js";

/** Standard errors from which the counts are taken to have more in common than the column. */
const SIGNIFICANCE = 3;
/** A mere count of the depth leaves them its own counting noise in common. A cause leaves less than this share of that. */
const NOISE_SHARE = 0.5;

/** Whether the counts are shares of `exposure`, fixed within each of the `strata`, and have no further depth in common. */
export function isExposure(exposure: Float64Array, genes: readonly Float64Array[], strata: Int32Array): boolean {
  const rows = [...exposure.keys()].filter((row) => exposure[row] > 0);
  const [sums, squares, weights, squaredWeights] = [0, 1, 2, 3].map(() => new Float64Array(exposure.length));
  for (const counts of genes) {
    const seen = rows.filter((row) => !Number.isNaN(counts[row]));
    const { shares } = geneOf(counts, exposure, strata);
    // How far a count is above its share, relative to it, weighted by the precision of that.
    const excess = (row: number): number => counts[row] / (shares[strata[row]] * exposure[row]) - 1;
    const weight = seen.length / seen.reduce((sum, row) => sum + exposure[row] * excess(row) ** 2, 0);
    for (const row of Number.isFinite(weight) ? seen : []) {
      sums[row] += weight * excess(row);
      squares[row] += (weight * excess(row)) ** 2;
      weights[row] += weight;
      squaredWeights[row] += weight ** 2;
    }
  }
  // Each row's mean product of two genes' excesses, in units of the exposure's counting noise.
  const products = rows.map(
    (row) => (exposure[row] * (sums[row] ** 2 - squares[row])) / (weights[row] ** 2 - squaredWeights[row]),
  );
  const shared = present(new Float64Array(products));
  return Math.abs(mean(shared)) < Math.max(NOISE_SHARE, SIGNIFICANCE * Math.sqrt(variance(shared) / shared.length));
}
