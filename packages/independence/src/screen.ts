import { MIN_ROWS } from "@causeflow/core";
import { crossProduct, Panel, withPanels } from "@causeflow/numerics";
import { exchangeableTraces, judge, type Layout, layoutOf, pValueOf } from "./cross-covariance.js";
import type { FeatureStore, Features } from "./features.js";
import { kernelTest } from "./kernel-test.js";
import { testPairs } from "./shared-tests.js";
import type { Pair, TestResult } from "./types.js";

/** With missing cells the tile's products are only near a pair's own, so pairs this close to the level are retested. */
const RETEST_WITHIN = 30;
/** A pair that shares less than this of either's rows may look quite different on them, and is always retested. */
const MIN_OVERLAP = 0.5;

export interface ScreenedPair extends TestResult {
  x: number;
  y: number;
}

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

/** The layout of one shape of pair, and scratch space for its products. */
interface Plan {
  layout: Layout;
  block: Float64Array;
}

function planFor(plans: Map<number, Plan>, x: Features, y: Features): Plan {
  const shape = 64 * (2 * x.columns.length + Number(x.categorical)) + 2 * y.columns.length + Number(y.categorical);
  let plan = plans.get(shape);
  if (!plan) {
    const [left, right] = [x, y].map(({ categorical, columns }) => ({ categorical, features: columns.length }));
    plan = { layout: layoutOf(left, right), block: new Float64Array(left.features * right.features) };
    plans.set(shape, plan);
  }
  return plan;
}

/**
 * The pairs x < y, of `xs` by `ys`, that the unconditional kernel test finds dependent at `level`. One matrix product
 * serves them all, so independent pairs, which are most, cost almost nothing.
 */
export function screenPairs(
  store: FeatureStore,
  xs: readonly number[],
  ys: readonly number[],
  level: number,
): ScreenedPair[] {
  const found: ScreenedPair[] = [];
  const retest: Pair[] = [];
  const plans = new Map<number, Plan>();
  const ofYs = ys.map((y) => store.of(y));
  withPanels(() => {
    const [left, right] = [featureTile(store, xs), featureTile(store, ys)];
    const products = crossProduct(left.panel, right.panel);
    for (const [i, x] of xs.entries()) {
      const first = store.of(x);
      for (let j = 0; j < ys.length; j++) {
        const [y, second] = [ys[j], ofYs[j]];
        if (x >= y || first.columns.length === 0 || second.columns.length === 0) continue;
        const complete = first.observed === store.dataset.rows && second.observed === store.dataset.rows;
        const rows = complete ? first.observed : store.completeRows.of([x, y]).count;
        if (rows < MIN_ROWS) continue;
        const { layout, block } = planFor(plans, first, second);
        const toCorrelation = Math.sqrt(first.observed * second.observed) / rows;
        for (let at = 0; at < block.length; at++) {
          const row = left.starts[i] + Math.floor(at / layout.width);
          block[at] = toCorrelation * products[row * right.panel.columns + right.starts[j] + (at % layout.width)];
        }
        const exact = complete && !(first.spiky && second.spiky);
        const bar = exact
          ? level
          : rows < MIN_OVERLAP * Math.max(first.observed, second.observed)
            ? 1
            : RETEST_WITHIN * level;
        const traces = exchangeableTraces(layout, rows);
        if (pValueOf(block, layout, traces) > bar) continue;
        if (exact) found.push({ x, y, ...judge(block, layout, traces, rows) });
        else retest.push([x, y]);
      }
    }
  });
  for (const [index, result] of testPairs(kernelTest(store), store.completeRows, retest, []).entries()) {
    if (result && result.pValue <= level) found.push({ x: retest[index][0], y: retest[index][1], ...result });
  }
  return found;
}
