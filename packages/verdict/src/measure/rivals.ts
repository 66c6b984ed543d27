// The search proposes one graph, and others may fit as well. Gibbs sampling of causal orders (Friedman and Koller, 2003)
// under a linear score gives each arrow's share among those rivals.

import type { FeatureStore } from "@causeflow/independence";
import { createRandom, withLinearOrder } from "@causeflow/numerics";
import { climbFrom, likelyNeighbours, withRestarts } from "@causeflow/refinement";
import { trendProducts } from "./columns.js";

const MOST_CHAINS = 5;
/** Of all chains together. */
const SWEEPS = 40;
/** More rows would only find the links that bends and noisy readings leave behind. */
const MOST_ROWS = 2000;

export interface RivalsQuestion {
  /** In the search's causal order. */
  members: readonly number[];
  /** By place among the members: each one's neighbours in the search's graph, and those that may not be its causes. */
  neighbours: readonly (readonly number[])[];
  barred: readonly (readonly number[])[];
  /** What a row is worth. */
  worth: number;
}

/** For each member, the parents that it ever had, each with the share of the graphs in which it did. */
export function arrowShares(
  store: FeatureStore,
  { members, neighbours, barred, worth }: RivalsQuestion,
): [parent: number, share: number][][] {
  const size = members.length;
  const matrix = trendProducts(store, members);
  const rows = Math.min(MOST_ROWS, worth * store.dataset.rows * (1 - store.context.spentShare));
  const linear = {
    covariance: (a: number, b: number) => matrix[a * size + b],
    forbids: (parent: number, child: number) => barred[child].includes(parent),
    rows,
    parentCost: Math.log(Math.max(1, rows) * store.dataset.variables.length) / 2,
  };
  const random = createRandom(0);
  const shares = members.map(() => new Map<number, number>());
  // A chain seldom leaves the peak that it starts on, and in a dense graph a few rows decide which peak is highest.
  const starts = withRestarts([...members.keys()], random).slice(0, MOST_CHAINS);
  const sweeps = Math.ceil(SWEEPS / starts.length);
  withLinearOrder(linear, likelyNeighbours(matrix, linear, neighbours), (order) => {
    for (const start of starts) {
      climbFrom(order, [start], random);
      for (let sweep = 0; sweep < sweeps; sweep++) {
        order.sweep(random, true);
        for (const [child, parents] of order.parents.entries())
          for (const parent of parents)
            shares[child].set(members[parent], (shares[child].get(members[parent]) ?? 0) + 1);
      }
    }
  });
  return shares.map((own) => [...own].map(([parent, count]) => [parent, count / (sweeps * starts.length)]));
}
