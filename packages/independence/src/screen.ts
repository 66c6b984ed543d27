import { MIN_ROWS } from "@causeflow/core";
import { crossProduct, Panel, withPanels } from "@causeflow/numerics";
import { exchangeableTraces, judge, partsOf } from "./cross-covariance.js";
import type { FeatureStore } from "./features.js";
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

/** Judges a block of a tile's products as if neither variable had gaps or spikes; the plan of each shape is shared. */
function blockJudge(store: FeatureStore): (x: number, y: number, block: number[], rows: number) => TestResult {
  const plans = new Map<number, ReturnType<typeof partsOf>>();
  return (x, y, block, rows) => {
    const [left, right] = [store.of(x), store.of(y)];
    const sides = [left, right].map(({ categorical, columns }) => ({ categorical, features: columns.length }));
    const shape = sides.reduce((key, side) => key * 64 + 2 * side.features + Number(side.categorical), 0);
    const parts = plans.get(shape) ?? partsOf(sides[0], sides[1]);
    plans.set(shape, parts);
    const toCorrelation = Math.sqrt(left.observed * right.observed) / rows;
    for (let at = 0; at < block.length; at++) block[at] *= toCorrelation;
    return judge(
      block,
      parts,
      parts.map((part) => exchangeableTraces(part, rows)),
      rows,
    );
  };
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
  const judgeBlock = blockJudge(store);
  withPanels(() => {
    const [left, right] = [featureTile(store, xs), featureTile(store, ys)];
    const products = crossProduct(left.panel, right.panel);
    for (const [i, x] of xs.entries()) {
      for (const [j, y] of ys.entries()) {
        if (x >= y) continue;
        const block: number[] = [];
        for (let a = left.starts[i]; a < left.starts[i + 1]; a++) {
          for (let b = right.starts[j]; b < right.starts[j + 1]; b++) block.push(products[a * right.panel.columns + b]);
        }
        const rows = store.completeRows.of([x, y]).count;
        if (block.length === 0 || rows < MIN_ROWS) continue;
        const result = judgeBlock(x, y, block, rows);
        const [first, second] = [store.of(x), store.of(y)];
        if (rows === store.dataset.rows && !(first.spiky && second.spiky)) {
          if (result.pValue <= level) found.push({ x, y, ...result });
        } else if (
          result.pValue <= RETEST_WITHIN * level ||
          rows < MIN_OVERLAP * Math.max(first.observed, second.observed)
        ) {
          retest.push([x, y]);
        }
      }
    }
  });
  for (const [index, result] of testPairs(kernelTest(store), store.completeRows, retest, []).entries()) {
    if (result && result.pValue <= level) found.push({ x: retest[index][0], y: retest[index][1], ...result });
  }
  return found;
}
