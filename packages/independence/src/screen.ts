import { cached, MIN_ROWS } from "@causeflow/core";
import { withPanels } from "@causeflow/numerics";
import { exchangeableTraces, judge, type Layout, layoutOf, sideOf, weightedEnergy } from "./cross-covariance.js";
import { productsBetween } from "./feature-products.js";
import type { FeatureStore, Features } from "./features.js";
import { kernelTest } from "./kernel-test.js";
import { squaredNormTail } from "./null-distribution.js";
import { testPairs } from "./shared-tests.js";
import type { Pair, TestResult } from "./types.js";

/** With missing cells the tile's products are only near a pair's own, so pairs this close to the level are retested. */
const RETEST_WITHIN = 30;
/** A pair that shares less than this of either's rows may look quite different on them, and is always retested. */
const MIN_OVERLAP = 0.5;
/** The noise's spread may vary with the context, which the tile's null ignores; but not enough to give this p-value. */
const BEYOND_DOUBT = 1e-20;
const FLOOR_STEP = 0.5;

export interface ScreenedPair extends TestResult {
  x: number;
  y: number;
}

/** The layout of one shape of pair, and scratch space for its products. */
interface Plan {
  layout: Layout;
  block: Float64Array;
  /** For each part, an energy times the rows below which no pair is dependent or retested. */
  floors: number[];
}

function planFor(plans: Map<Layout, Plan>, x: Features, y: Features, level: number): Plan {
  const layout = layoutOf(sideOf(x), sideOf(y));
  return cached(plans, layout, () => {
    const floors = exchangeableTraces(layout, 2).map((traces) => {
      let floor = 0;
      while (squaredNormTail(floor + FLOOR_STEP, traces) > RETEST_WITHIN * level) floor += FLOOR_STEP;
      return floor;
    });
    return { layout, floors, block: new Float64Array(x.columns.length * y.columns.length) };
  });
}

/**
 * The pairs of `xs` by `ys`, each once and as x < y, that the unconditional kernel test finds dependent at `level`. One matrix product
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
  const plans = new Map<Layout, Plan>();
  const among = new Set(xs);
  const ofYs = ys.map((y) => store.of(y));
  withPanels(() => {
    const { cells, step, tops, lefts } = productsBetween(store, xs, ys);
    for (const [i, x] of xs.entries()) {
      const first = store.of(x);
      for (let j = 0; j < ys.length; j++) {
        const [y, second] = [ys[j], ofYs[j]];
        if ((x >= y && among.has(y) && ys.includes(x)) || first.columns.length === 0 || second.columns.length === 0)
          continue;
        const complete = first.observed === store.dataset.rows && second.observed === store.dataset.rows;
        const rows = complete ? first.observed : store.completeRows.of([x, y]).count;
        if (rows < MIN_ROWS) continue;
        const { layout, block, floors } = planFor(plans, first, second, level);
        const toCorrelation = Math.sqrt(first.observed * second.observed) / rows;
        for (let at = 0; at < block.length; at++) {
          const row = tops[i] + Math.floor(at / layout.width);
          block[at] = toCorrelation * cells[row * step + lefts[j] + (at % layout.width)];
        }
        const apart = rows < MIN_OVERLAP * Math.max(first.observed, second.observed);
        if (!apart && layout.parts.every((part, at) => (rows - 1) * weightedEnergy(block, part) < floors[at])) continue;
        const result =
          complete &&
          !(first.spiky && second.spiky) &&
          judge(block, layout, exchangeableTraces(layout, rows * (1 - store.context.spentShare)), rows);
        if (!result || (!store.context.isEmpty && result.pValue > BEYOND_DOUBT)) retest.push([x, y]);
        else if (result.pValue <= level) found.push({ x, y, ...result });
      }
    }
  });
  for (const [index, result] of testPairs(kernelTest(store), store.completeRows, retest, []).entries()) {
    if (result && result.pValue <= level) found.push({ x: retest[index][0], y: retest[index][1], ...result });
  }
  return found.map((pair) => (pair.x < pair.y ? pair : { ...pair, x: pair.y, y: pair.x }));
}
