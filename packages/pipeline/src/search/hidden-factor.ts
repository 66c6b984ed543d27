// A hidden cause of many variables leaves nearly all of them dependent, in the pattern of one factor, and no observed
// variable explains that away.
import type { Dataset } from "@causeflow/core";
import { FeatureStore, featureTile } from "@causeflow/independence";
import { gram, withPanels } from "@causeflow/numerics";
import type { Skeleton, TestedPair } from "@causeflow/pc";

/** Fewer variables cannot tell a factor from a few direct effects. */
const MIN_GROUP = 6;
/** Each member is unexplainedly dependent on at least this share of the others. */
const DEPENDENT_SHARE = 0.75;
/** Most p-values of truly separated pairs are above this; most of those parted for want of power are below. */
const BARELY_SEPARATED = 0.15;
/** One factor must explain this share of the group's squared correlations. */
const EXPLAINED_SHARE = 0.9;
/** The pattern is judged on this many members at the most. */
const MAX_JUDGED = 40;
const FACTOR_STEPS = 30;
/** A factor is mimicked by many weak links; a typical link above this strength is a direct effect. */
const STRONG_LINK = 0.45;

/** What is left after dropping, one by one, the variable that is clearly separated from most of the others. */
function entangledGroup(skeleton: Skeleton): number[] {
  const entangled = skeleton.neighbours.map((neighbours) => [...neighbours]);
  for (const { x, y, pValue } of skeleton.separations.values()) {
    if (pValue > BARELY_SEPARATED) continue;
    entangled[x].push(y);
    entangled[y].push(x);
  }
  const counts = entangled.map((others) => others.length);
  const group = [...counts.keys()];
  while (group.length > 0) {
    const loosest = group.reduce((least, variable) => (counts[variable] < counts[least] ? variable : least));
    if (counts[loosest] >= DEPENDENT_SHARE * (group.length - 1)) break;
    group.splice(group.indexOf(loosest), 1);
    for (const other of entangled[loosest]) counts[other]--;
  }
  return group;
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
  return oneFactorShare(rankCorrelations(dataset, group.slice(0, MAX_JUDGED))) >= EXPLAINED_SHARE ? group : [];
}

/** Whether the refined links, each tested given its effect's other parents, account for the group after all. */
export function isExplainedByLinks(group: readonly number[], links: readonly TestedPair[]): boolean {
  const members = new Set(group);
  const inside = links.filter(({ x, y }) => members.has(x) && members.has(y));
  return 2 * inside.filter(({ strength }) => (strength ?? 0) > STRONG_LINK).length > inside.length;
}
