// The kernel test as it would be if the given variables acted additively, through their own few features.

import type { RowSet } from "@causeflow/core";
import { gram, kernels, Panel, withPanels } from "@causeflow/numerics";
import { type AdditiveProxy, factorPair, GIVEN_RIDGE, type Products } from "./additive-proxy.js";
import { ROWS_PER_COLUMN } from "./conditioning-basis.js";
import { exchangeableTraces, judge, layoutOf, sideOf } from "./cross-covariance.js";
import type { FeatureStore } from "./features.js";
import type { Conditioner } from "./types.js";

/** On some of a variable's rows its features are no longer orthogonal to the constant and the context, so those lead. */
function productsOn(store: FeatureStore, variables: readonly number[], rows: RowSet): Products {
  const { trends } = store.context;
  const columns = [...trends, ...variables.flatMap((variable) => store.of(variable).columns)];
  const panel = Panel.allocate(rows.count, 1 + columns.length);
  panel.slice(0, 1).fill(1);
  for (const [at, column] of columns.entries()) panel.set(1 + at, column, rows.picked);
  if (rows.picked) store.context.absorbLevels(panel.slice(1), rows);
  const [matrix, size] = [gram(panel), panel.columns];
  for (let at = 0; at < matrix.length; at += size + 1) matrix[at] += GIVEN_RIDGE * (matrix[at] + GIVEN_RIDGE);
  return { matrix, size };
}

/** The correlations of what is left of x's features with what is left of y's, each made orthonormal. Row-major. */
function residualCorrelations({ matrix, size }: Products, height: number, width: number): Float64Array {
  const withoutX = kernels().float64(width * width);
  factorPair(matrix, size, height, width, withoutX);
  const correlations = kernels().float64(height * width);
  for (let i = 0; i < height; i++) {
    for (let j = 0; j < width; j++) {
      let rest = matrix[(size - width + j) * size + size - width - height + i];
      for (let k = 0; k < j; k++) rest -= withoutX[j * width + k] * correlations[i * width + k];
      correlations[i * width + j] = rest / withoutX[j * (width + 1)];
    }
  }
  return correlations;
}

export function additiveTest(store: FeatureStore, proxy: AdditiveProxy): Conditioner {
  return (given, rows) => (x, y) =>
    withPanels(() => {
      const [left, right] = [sideOf(store.of(x)), sideOf(store.of(y))];
      const variables = [...given, x, y];
      const products = proxy.productsOf(variables, rows.count) ?? productsOn(store, variables, rows);
      const usable = rows.count * (1 - store.context.spentShare);
      if (left.features === 0 || right.features === 0 || ROWS_PER_COLUMN * products.size > usable) return null;
      const layout = layoutOf(left, right);
      const traces = exchangeableTraces(layout, usable - (products.size - left.features - right.features));
      return judge(residualCorrelations(products, left.features, right.features), layout, traces, rows.count);
    });
}
