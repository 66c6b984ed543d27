// The products of variables' features, from which the screen and the additive proxy both work.
import { remembered } from "@causeflow/core";
import { crossProduct, gram, Panel, withPanels } from "@causeflow/numerics";
import type { FeatureStore } from "./features.js";

/** A table's products are all taken at once, by each thread, up to this many features and their square times the rows. */
const MOST_FEATURES = 1024;
const MOST_WORK = 4e8;

/** The variables' features side by side, and where each one's begin. */
export function featureTile(store: FeatureStore, variables: readonly number[]): { panel: Panel; starts: number[] } {
  const starts = [0];
  const columns = variables.flatMap((variable, index) => {
    const own = store.of(variable).columns;
    starts.push(starts[index] + own.length);
    return own;
  });
  return { panel: columns.length > 0 ? Panel.of(columns) : Panel.allocate(store.dataset.rows, 0), starts };
}

/** Row-major, with `step` cells to a row. `tops` and `lefts` say where each variable's rows and columns begin. */
export interface FeatureProducts {
  cells: Float64Array;
  step: number;
  tops: readonly number[];
  lefts: readonly number[];
}

/** Those of every variable with every other, if the table is small enough. */
export const wholeProducts = remembered((store: FeatureStore): FeatureProducts | null => {
  const { rows, variables } = store.dataset;
  const most = Math.min(MOST_FEATURES, Math.sqrt(MOST_WORK / rows));
  for (let at = 0, width = 0; at < variables.length; at++) {
    width += store.of(at).columns.length;
    if (width * variables.length > most * (at + 1)) return null;
  }
  return withPanels(() => {
    const { panel, starts } = featureTile(store, [...variables.keys()]);
    return { cells: gram(panel).slice(), step: panel.columns, tops: starts, lefts: starts };
  });
});

/** Those of `xs` by `ys`. They live until the enclosing `withPanels` ends. */
export function productsBetween(store: FeatureStore, xs: readonly number[], ys: readonly number[]): FeatureProducts {
  const whole = wholeProducts(store);
  if (whole) return { ...whole, tops: xs.map((x) => whole.tops[x]), lefts: ys.map((y) => whole.lefts[y]) };
  const [left, right] = [featureTile(store, xs), featureTile(store, ys)];
  const cells = crossProduct(left.panel, right.panel);
  return { cells, step: right.panel.columns, tops: left.starts, lefts: right.starts };
}
