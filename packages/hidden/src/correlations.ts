import type { Dataset } from "@causeflow/core";
import type { FeatureStore } from "@causeflow/independence";
import { choleskyInPlace, crossProduct, gram, Panel, withPanels } from "@causeflow/numerics";

/** Factors are fitted on this many columns at the most: they then pin each row's factors down almost exactly. */
const MAX_MEMBERS = 300;
/** In a wider table, those columns are the ones most correlated with this many others. */
const PROBES = 200;
const TILE = 256;
/** Pairs with different rows need not make a valid matrix; it is shrunk by this much at a time until they do. */
const SHRINKAGE = 0.97;

/** The correlations of some variables, with the context taken out. */
export interface Correlations {
  /** Positions in the data set. */
  members: number[];
  /** Row-major. */
  matrix: Float64Array;
  rows: number;
  /** True if the table has further continuous variables. */
  sampled?: boolean;
}

export function continuousVariables({ variables }: Dataset): number[] {
  return [...variables.keys()].filter((variable) => variables[variable].kind === "continuous");
}

function mostCorrelated(store: FeatureStore, all: number[]): number[] {
  const panelOf = (variables: number[]): Panel => Panel.of(variables.map((variable) => store.trendOf(variable)));
  const scores = new Float64Array(all.length);
  withPanels(() => {
    const probed = Array.from({ length: PROBES }, (_, at) => all[Math.floor((at * all.length) / PROBES)]);
    const probes = panelOf(probed);
    for (let first = 0; first < all.length; first += TILE) {
      withPanels(() =>
        crossProduct(panelOf(all.slice(first, first + TILE)), probes).forEach((product, at) => {
          const place = first + Math.floor(at / PROBES);
          if (all[place] !== probed[at % PROBES]) scores[place] += product * product;
        }),
      );
    }
  });
  const best = [...all.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, MAX_MEMBERS);
  return best.sort((a, b) => a - b).map((place) => all[place]);
}

function shrinkUntilValid(matrix: Float64Array, size: number): void {
  for (;;) {
    const factor = matrix.slice();
    choleskyInPlace(factor, size);
    if (factor[size * size - 1] > 0) return;
    for (let at = 0; at < matrix.length; at++) if (at % (size + 1) !== 0) matrix[at] *= SHRINKAGE;
  }
}

/** Each pair's correlation comes from the rows that it has. */
export function correlationsOf(store: FeatureStore): Correlations {
  const { dataset, completeRows, context } = store;
  const all = continuousVariables(dataset);
  const members = all.length > MAX_MEMBERS ? mostCorrelated(store, all) : all;
  const size = members.length;
  const gapped = members.some((member) => completeRows.hasGaps(member));
  return withPanels(() => {
    const trends = members.map((member) => store.trendOf(member));
    const products = gram(Panel.of(trends));
    const present = (): Panel =>
      Panel.of(members.map((member) => dataset.variables[member].values.map((value) => Number(!Number.isNaN(value)))));
    // Each column's energy on the rows that it shares with each other one.
    const energies =
      gapped && crossProduct(Panel.of(trends.map((trend) => trend.map((value) => value * value))), present());
    const matrix = products.map((product, at) => {
      const [a, b] = [Math.floor(at / size), at % size];
      return a === b ? 1 : product / (energies ? Math.sqrt(energies[at] * energies[b * size + a]) : dataset.rows) || 0;
    });
    if (gapped) shrinkUntilValid(matrix, size);
    const counts = gapped ? gram(present()).toSorted() : [dataset.rows];
    const rows = counts[counts.length >> 1] * (1 - context.spentShare);
    return { members, matrix, rows, sampled: size < all.length };
  });
}

/** Every variable's parents, from families whose children and parents go by position among the members. */
export function parentsOfAll(
  { variables }: Dataset,
  members: readonly number[],
  families: readonly { parents: readonly number[] }[],
): number[][] {
  const all = variables.map((): number[] => []);
  for (const [place, { parents }] of families.entries()) all[members[place]] = parents.map((at) => members[at]);
  return all;
}
