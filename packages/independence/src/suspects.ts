import { crossProduct, orthonormalize, Panel, withPanels } from "@causeflow/numerics";
import type { AdditiveProxy } from "./additive-proxy.js";
import type { FeatureStore } from "./features.js";
import { featureTile } from "./screen.js";

/** Candidates beyond this number are first thinned by one matrix product. */
const PROXY_BUDGET = 12;
const MAX_SUSPECTS = 4;
const CANDIDATES_PER_TILE = 64;
/** The proxy is near 7 under independence; below this the full test all but never rejects. */
const UNSUSPICIOUS = 13;

function highest<Item>(items: readonly Item[], scores: number[], count: number): Item[] {
  return [...scores.keys()]
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, count)
    .map((index) => items[index]);
}

/** How much of y's residual from the given variables' features lies along each candidate's own residual. */
function residualOverlaps(
  store: FeatureStore,
  y: number,
  given: readonly number[],
  candidates: readonly number[],
): number[] {
  return withPanels(() => {
    // Two features of y catch a shift of its mean or its spread; only the trends of the given are taken off candidates.
    const trends = given.flatMap((variable) => store.of(variable).columns.slice(0, 1));
    const bends = given.flatMap((variable) => store.of(variable).columns.slice(1));
    const panel = Panel.of([...trends, ...bends, ...store.of(y).columns.slice(0, 2)]);
    const kept = orthonormalize(panel);
    const shared = kept.filter((position) => position < trends.length).length;
    const own = kept.filter((position) => position >= trends.length + bends.length).length;
    const probes = Panel.of([
      ...panel.slice(kept.length - own, kept.length).toColumns(),
      ...panel.slice(0, shared).toColumns(),
    ]);
    const overlaps: number[] = [];
    for (let first = 0; first < candidates.length; first += CANDIDATES_PER_TILE) {
      withPanels(() => {
        const tile = featureTile(store, candidates.slice(first, first + CANDIDATES_PER_TILE));
        const products = crossProduct(tile.panel, probes);
        for (let index = 1; index < tile.starts.length; index++) {
          let overlap = 0;
          for (let feature = tile.starts[index - 1]; feature < tile.starts[index]; feature++) {
            let [along, rest] = [0, 1 + 1e-3];
            for (let k = 0; k < own; k++) along += products[feature * probes.columns + k] ** 2;
            for (let k = own; k < probes.columns; k++) rest -= products[feature * probes.columns + k] ** 2;
            overlap += along / rest;
          }
          overlaps.push(overlap);
        }
      });
    }
    return overlaps;
  });
}

/** The few variables, the `excluded` aside, that look most dependent on y given the rest, for the full test to judge. */
export function likelySuspects(
  store: FeatureStore,
  proxy: AdditiveProxy,
  { y, given, excluded }: { y: number; given: readonly number[]; excluded: readonly number[] },
): number[] {
  const barred = new Set(excluded);
  const candidates = [...store.dataset.variables.keys()].filter((variable) => !barred.has(variable));
  if (store.of(y).columns.length === 0) return [];
  const few =
    candidates.length > PROXY_BUDGET
      ? highest(candidates, residualOverlaps(store, y, given, candidates), PROXY_BUDGET)
      : candidates;
  const scores = few.map((x) => proxy.dependence(x, y, given));
  return highest(few, scores, Math.min(MAX_SUSPECTS, scores.filter((score) => score > UNSUSPICIOUS).length));
}
