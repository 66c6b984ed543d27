// A low-rank relative of KCI (Zhang, Peters, Janzing and Schölkopf, 2011), linear in the rows: project kernel features
// of x and y off kernel features of the given variables, and test what is left for cross-covariance.

import type { RowSet } from "@causeflow/core";
import {
  addProduct,
  addSquares,
  copyScaled,
  crossProduct,
  gram,
  inverseRoots,
  orthonormalize,
  Panel,
  withPanels,
} from "@causeflow/numerics";
import { BASIS_RIDGE, conditioningBasis, indexFeatures } from "./conditioning-basis.js";
import { testCounts } from "./contingency.js";
import { exchangeableTraces, judge, layoutOf, testResiduals } from "./cross-covariance.js";
import { OwnNoises } from "./determined.js";
import { FEATURE_WEIGHTS, type FeatureStore, MAX_LEVEL_FEATURES } from "./features.js";
import type { Conditioner, TestResult } from "./types.js";

/** The share of a variable's variance that the given ones must explain for its fitted mean to need features. */
const STRONG_EFFECT = 0.3;
/** Kernel features of one fitted mean, and their bandwidth, which is about that of the features that they model. */
const INDEX_RANK = 4;
const INDEX_BANDWIDTH = 0.6;
const ROWS_PER_INDEX_FEATURE = 25;
/** A row fitted more closely than this has no residual worth inflating. */
const MAX_LEVERAGE = 0.9;
/** Where the given variables leave less than this share of both sides, the test turns to their noises. */
const DETERMINED = 0.07;

/** A panel with the basis in front and room behind it, and the leverage of each row in that basis. */
interface Projection {
  panel: Panel;
  rank: number;
  /** The given variables and the context, whose trends follow the constant at the front of the basis. */
  members: number;
  leverage: Panel;
  /** Takes the context's level means out of further columns. */
  absorb(columns: Panel): void;
}

function inflationOf(leverage: Panel, extra: Panel): Panel {
  const inflation = Panel.allocate(leverage.rows, 1);
  copyScaled(inflation, leverage);
  addSquares(inflation, extra);
  inverseRoots(inflation, inflation, -1, 1 - MAX_LEVERAGE);
  return inflation;
}

/**
 * Appends to the basis kernel features of each side's fitted mean, and returns the new rank. A strong effect makes a
 * variable's rougher features rough functions of the given ones, but smooth functions of that mean.
 */
function addFittedMeans(sides: Panel[], { panel, rank, members, absorb }: Projection, indexRank: number): number {
  const slopes = panel.slice(1, rank);
  let end = rank;
  for (const side of indexRank > 0 ? sides : []) {
    const coefficients = crossProduct(slopes, side.slice(0, 1));
    if (coefficients.reduce((sum, value) => sum + value * value, 0) < STRONG_EFFECT * gram(side.slice(0, 1))[0])
      continue;
    // The mean from straight lines alone is less noisy, and just as good where an effect saturates in their sum.
    for (const count of members > 1 ? [members, slopes.columns] : [slopes.columns]) {
      const fitted = Panel.filled(panel.rows, 1, 0);
      addProduct(fitted, slopes.slice(0, count), coefficients);
      indexFeatures(panel.slice(end, end + indexRank), fitted, INDEX_BANDWIDTH);
      end += indexRank;
    }
  }
  absorb(panel.slice(rank, end));
  return rank + orthonormalize(panel.slice(0, end), rank, BASIS_RIDGE).length;
}

/** Orthonormal residuals of `features` from the first `rank` columns of `panel`, which needs room behind them. */
function residualsOf(features: Panel, panel: Panel, rank: number): Panel {
  copyScaled(panel.slice(rank, rank + features.columns), features);
  const kept = orthonormalize(panel.slice(0, rank + features.columns), rank, BASIS_RIDGE).length;
  copyScaled(features.slice(0, kept), panel.slice(rank, rank + kept));
  return features.slice(0, kept);
}

function project(
  store: FeatureStore,
  given: readonly number[],
  rows: RowSet,
  spare: number,
  fineness: number,
): Projection {
  const { panel, rank } = conditioningBasis(store, given, rows, spare, fineness);
  const leverage = Panel.filled(rows.count, 1, store.context.spentShare);
  addSquares(leverage, panel.slice(0, rank));
  return {
    panel,
    rank,
    members: Math.min(rank - 1, given.length + store.context.trends.length),
    leverage,
    absorb: (columns) => store.context.absorbLevels(columns, rows),
  };
}

/** The share of a side's trend that the basis leaves. */
function unexplainedShare(side: Panel, { panel, rank }: Projection): number {
  const trend = side.slice(0, 1);
  return 1 - crossProduct(panel.slice(0, rank), trend).reduce((sum, value) => sum + value * value, 0) / gram(trend)[0];
}

function byKernels(
  store: FeatureStore,
  given: readonly number[],
  rows: RowSet,
  fineness: number,
): ReturnType<Conditioner> {
  const indexRank = given.length === 0 ? 0 : Math.min(INDEX_RANK, Math.floor(rows.count / ROWS_PER_INDEX_FEATURE));
  const projection = project(store, given, rows, 4 * indexRank + MAX_LEVEL_FEATURES, fineness);
  const { panel, rank, leverage } = projection;
  let noises: OwnNoises | undefined;

  return (x, y) =>
    withPanels(() => {
      const features = [store.of(x), store.of(y)];
      let sides = [x, y].map((variable) => store.load(variable, rows));
      if (sides.some((side) => side.columns === 0)) return null;
      if (rows.picked) sides.forEach(projection.absorb);
      const smooth =
        given.length > 0 &&
        features.every(({ categorical, columns }) => !categorical && columns.length === FEATURE_WEIGHTS.length);
      const determined =
        smooth && unexplainedShare(sides[0], projection) * unexplainedShare(sides[1], projection) < DETERMINED ** 2;
      if (determined) {
        noises ??= new OwnNoises(store, given, rows, panel.slice(0, rank));
        sides = [noises.featuresOf(x, sides[0]), noises.featuresOf(y, sides[1])];
      }
      const fullRank = determined ? rank : addFittedMeans(sides, projection, indexRank);
      const [left, right] = sides.map((side) => residualsOf(side, panel, fullRank));
      if (left.columns === 0 || right.columns === 0) return null;

      const layout = layoutOf(
        { categorical: features[0].categorical, features: left.columns },
        { categorical: features[1].categorical, features: right.columns },
      );
      const ifExchangeable = (): TestResult =>
        judge(
          crossProduct(left, right),
          layout,
          exchangeableTraces(layout, rows.count * (1 - store.context.spentShare) - fullRank + 1),
          rows.count,
        );
      const spiky = features.filter((side) => side.spiky).length;
      if (given.length === 0 && store.context.isEmpty && spiky < 2) return ifExchangeable();
      const result = testResiduals(left, right, layout, inflationOf(leverage, panel.slice(rank, fullRank)));
      // Rare values that never meet leave the products no spread to measure, so the other null must agree.
      return spiky > 0 ? { ...result, pValue: Math.max(result.pValue, ifExchangeable().pValue) } : result;
    });
}

/** With a `fineness` under 1, the given variables get only that share of their joint kernel's features. */
export function kernelTest(store: FeatureStore, fineness = 1): Conditioner {
  const { variables } = store.dataset;
  const isCategorical = (variable: number): boolean => variables[variable].kind === "categorical";
  return (given, rows) => {
    const isCounted = store.context.isEmpty && given.every(isCategorical);
    let test: ReturnType<Conditioner> | undefined;
    return (x, y) => {
      if (isCounted && isCategorical(x) && isCategorical(y))
        return withPanels(() => testCounts(store.dataset, [x, y], given, rows));
      test ??= byKernels(store, given, rows, fineness);
      return test(x, y);
    };
  };
}
