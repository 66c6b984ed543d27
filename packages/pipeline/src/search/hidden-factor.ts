// A hidden cause of many variables leaves nearly all of them dependent, in the pattern of one factor, and no observed
// variable explains that away.
import type { Dataset } from "@causeflow/core";
import { FeatureStore, featureTile } from "@causeflow/independence";
import { gram, withPanels } from "@causeflow/numerics";
import { ascending, type Skeleton } from "@causeflow/pc";

/** Fewer variables cannot tell a factor from a few direct effects. */
const MIN_GROUP = 6;
/** Each member is unexplainedly dependent on at least this share of the group's size. */
const DEPENDENT_SHARE = 0.75;
/** Most p-values of truly separated pairs are above this; most of those parted for want of power are below. */
const BARELY_SEPARATED = 0.25;
/** One factor must explain this share of the group's squared correlations. */
const EXPLAINED_SHARE = 0.9;
/** The pattern is judged on this many members at the most. */
const MAX_JUDGED = 40;
const FACTOR_STEPS = 30;

/** The largest group whose pairs no set clearly separates, the most entangled first. */
function entangledGroup(skeleton: Skeleton): number[] {
  const unexplained = skeleton.neighbours.map((neighbours) => neighbours.size);
  for (const { x, y, pValue } of skeleton.separations.values()) {
    if (pValue > BARELY_SEPARATED) continue;
    unexplained[x]++;
    unexplained[y]++;
  }
  const ranked = [...unexplained.keys()].sort((a, b) => unexplained[b] - unexplained[a]);
  return ranked.slice(0, ranked.findLastIndex((variable, rank) => unexplained[variable] >= DEPENDENT_SHARE * rank) + 1);
}

function rankCorrelations(dataset: Dataset, variables: number[]): number[][] {
  const store = new FeatureStore(dataset);
  return withPanels(() => {
    const { panel, starts } = featureTile(store, variables);
    const products = gram(panel);
    return variables.map((a, i) =>
      variables.map((b, j) => {
        const shared = Math.max(1, store.completeRows.of([a, b]).count);
        return (
          (products[starts[i] * panel.columns + starts[j]] * Math.sqrt(store.of(a).observed * store.of(b).observed)) /
          shared
        );
      }),
    );
  });
}

/** The share of the off-diagonal squared correlations that the best single factor explains. */
function oneFactorShare(correlations: number[][]): number {
  const sumOverOthers = (i: number, term: (j: number) => number): number =>
    correlations.reduce((sum, _, j) => (j === i ? sum : sum + term(j)), 0);
  const loadings = [...correlations[0]];
  for (let step = 0; step < FACTOR_STEPS; step++) {
    for (const [i, row] of correlations.entries()) {
      loadings[i] = sumOverOthers(i, (j) => row[j] * loadings[j]) / sumOverOthers(i, (j) => loadings[j] ** 2);
    }
  }
  const energy = (explained: number): number =>
    correlations.reduce(
      (sum, row, i) => sum + sumOverOthers(i, (j) => (row[j] - explained * loadings[i] * loadings[j]) ** 2),
      0,
    );
  return 1 - energy(1) / energy(0);
}

/** The variables that seem to share one hidden cause; usually none. */
export function confoundedGroup(dataset: Dataset, skeleton: Skeleton): number[] {
  const group = entangledGroup(skeleton);
  if (group.length < MIN_GROUP) return [];
  return oneFactorShare(rankCorrelations(dataset, group.slice(0, MAX_JUDGED))) >= EXPLAINED_SHARE
    ? ascending(group)
    : [];
}
