import type { RowSet } from "@causeflow/core";
import { indicatorColumns, pickRows } from "@causeflow/core";
import {
  copyScaled,
  gaussianEigenfunctions,
  gaussianFactor,
  gram,
  orthonormalize,
  Panel,
  withPanels,
} from "@causeflow/numerics";
import type { FeatureStore } from "./features.js";

/** Kernel features of each continuous member alone at 1,000 rows, by the size of the set. */
const OWN_RANKS = [16, 8, 6, 5];
/** Columns of the members' joint kernel at 1,000 rows, by the size of the set; one member needs none. */
const JOINT_RANKS = [0, 24, 44, 52];
/** Ranks grow with the rows, so that what they miss stays below the noise... */
const RANK_GROWTH = 0.35;
/** ...but only this far, so that the test stays linear in the rows. */
const MAX_GROWTH = 2;
/** The basis may use up one degree of freedom in this many rows. */
export const ROWS_PER_COLUMN = 3.5;
/** In units of normal scores: narrow enough to follow a wave through the bulk of the rows. */
const OWN_BANDWIDTH = 0.45;
/** The joint kernel's squared bandwidth for each member, in units of normal scores. */
const JOINT_BANDWIDTH_SQUARED = 1.5;
/** In the joint kernel, two levels are about as far apart as two typical values of a continuous member. */
const LEVEL_DISTANCE = 1.5;

/** See `orthonormalize`. It is about the least that single precision can tell from rounding. */
export const BASIS_RIDGE = 1e-5;

/** A continuous member's standardized normal scores, or a categorical one's indicators. */
function coordinates(store: FeatureStore, variable: number, rows: RowSet): Panel {
  const { categorical, columns, observed } = store.plain.of(variable);
  const { values } = store.dataset.variables[variable];
  const own = categorical ? indicatorColumns(pickRows(values, rows), rows.count / 2) : columns.slice(0, 1);
  const panel = Panel.allocate(rows.count, own.length);
  for (const [index, column] of own.entries()) panel.set(index, column, categorical ? undefined : rows.picked);
  copyScaled(panel, panel, categorical ? LEVEL_DISTANCE : Math.sqrt(observed));
  return panel;
}

/** Orthonormal functions of the given variables and the context, at the front of a panel with `spare` further columns. */
export function conditioningBasis(
  store: FeatureStore,
  given: readonly number[],
  rows: RowSet,
  spare: number,
  fineness = 1,
): { panel: Panel; rank: number } {
  const members = given.map((variable) => coordinates(store, variable, rows));
  const smooth = members.filter((member, index) => member.columns > 0 && !store.of(given[index]).categorical);
  const dimensions = members.reduce((sum, member) => sum + member.columns, 0);
  const { context } = store;
  // A member may act through what the context leaves of it, which its own features would only approximate.
  const adjusted = context.trends.length > 0 ? given.flatMap((member) => store.of(member).columns.slice(0, 2)) : [];
  const known = [...context.trends, ...adjusted, ...context.bends];
  const budget = Math.max(
    0,
    Math.floor((rows.count * (1 - context.spentShare)) / ROWS_PER_COLUMN) - dimensions - known.length,
  );
  const growth = Math.min(MAX_GROWTH, ((rows.count * store.thinning) / 1000) ** RANK_GROWTH);
  const rankIn = (ranks: number[], share = 1): number =>
    Math.round(ranks[Math.min(given.length, ranks.length) - 1] * growth * share);
  const ownRank = smooth.length && Math.min(rankIn(OWN_RANKS), Math.floor(budget / smooth.length));
  const jointRank = given.length && Math.min(rankIn(JOINT_RANKS, fineness), budget - ownRank * smooth.length);

  const panel = Panel.allocate(rows.count, 1 + dimensions + known.length + ownRank * smooth.length + jointRank + spare);
  panel.slice(0, 1).fill(1);
  let used = 1;
  const next = (columns: number): Panel => {
    used += columns;
    return panel.slice(used - columns, used);
  };
  for (const member of members) copyScaled(next(member.columns), member);
  for (const column of known) next(1).set(0, column, rows.picked);
  if (jointRank > 0) {
    const gamma = 1 / (2 * JOINT_BANDWIDTH_SQUARED * given.length);
    used += gaussianFactor(panel.slice(used, used + jointRank), panel.slice(1, 1 + dimensions), gamma).columns;
  }
  if (ownRank > 0) for (const member of smooth) gaussianEigenfunctions(next(ownRank), member, OWN_BANDWIDTH);
  context.absorbLevels(panel.slice(1, used), rows);
  return { panel, rank: orthonormalize(panel.slice(0, used), 0, BASIS_RIDGE).length };
}

/** Fills `out` with kernel features of a centred column, such as a fitted mean. */
export function indexFeatures(out: Panel, index: Panel, bandwidth: number): void {
  withPanels(() => {
    const standardized = Panel.allocate(index.rows, 1);
    copyScaled(standardized, index, Math.sqrt(index.rows / (gram(index)[0] || 1)));
    gaussianEigenfunctions(out, standardized, bandwidth);
  });
}
