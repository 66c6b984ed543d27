import { crossProduct, highest, orthonormalize, Panel, withPanels } from "@causeflow/numerics";
import type { AdditiveProxy } from "./additive-proxy.js";
import { featureTile } from "./feature-products.js";
import type { FeatureStore } from "./features.js";

const MAX_SUSPECTS = 4;
/** Candidates beyond this number are first thinned by one matrix product. */
const PROXY_BUDGET = 12;
const CANDIDATES_PER_TILE = 32;
/** The proxy is near 7 under independence. Below this, less twice the log of its level, a test all but never rejects. */
const UNSUSPICIOUS = 4;
/** Keeps a candidate that the given variables determine from dividing by zero. */
const RIDGE = 1e-3;

/** Which of all variables, the `excluded` aside, might depend on y given these? */
export interface SuspectRequest {
  y: number;
  given: readonly number[];
  excluded: readonly number[];
}

/** Orthonormal columns: `own` residual features of y, then the trends of the given variables. */
interface Probe {
  columns: Float32Array[];
  own: number;
}

function best(items: readonly number[], scoreOf: (item: number) => number, count: number, least: number): number[] {
  const scores = items.map(scoreOf);
  return highest(scores, count).flatMap((at) => (scores[at] > least ? items[at] : []));
}

/** Two features of y catch a shift of its mean or of its spread. */
function probeOf(store: FeatureStore, { y, given }: SuspectRequest): Probe {
  const own = store.of(y).columns.slice(0, 2);
  if (own.length === 0) return { columns: [], own: 0 };
  const trends = given.flatMap((variable) => store.of(variable).columns.slice(0, 1));
  const bends = given.flatMap((variable) => store.of(variable).columns.slice(1));
  return withPanels(() => {
    const panel = Panel.of([...trends, ...bends, ...own]);
    const kept = orthonormalize(panel);
    const shared = kept.filter((position) => position < trends.length).length;
    const residuals = panel.slice(
      kept.filter((position) => position < trends.length + bends.length).length,
      kept.length,
    );
    return { columns: [...residuals.toColumns(), ...panel.slice(0, shared).toColumns()], own: residuals.columns };
  });
}

/** For each probe and variable, how much of y's residual lies along the variable's own residual from the trends. */
function residualOverlaps(store: FeatureStore, probes: Probe[], variables: readonly number[]): Float64Array[] {
  const overlaps = probes.map(() => new Float64Array(variables.length));
  const all = probes.flatMap(({ columns }) => columns);
  if (all.length === 0) return overlaps;
  const panel = Panel.of(all);
  for (let first = 0; first < variables.length; first += CANDIDATES_PER_TILE) {
    withPanels(() => {
      const { panel: tile, starts } = featureTile(store, variables.slice(first, first + CANDIDATES_PER_TILE));
      const products = crossProduct(tile, panel);
      for (let feature = 0, member = 0, at = 0; feature < tile.columns; feature++) {
        while (feature >= starts[member + 1]) member++;
        for (let index = 0; index < probes.length; index++) {
          let along = 0;
          let rest = 1 + RIDGE;
          for (let k = 0; k < probes[index].own; k++) along += products[at++] ** 2;
          for (let k = probes[index].own; k < probes[index].columns.length; k++) rest -= products[at++] ** 2;
          overlaps[index][first + member] += along / rest;
        }
      }
    });
  }
  return overlaps;
}

/** For each request, the few variables that look most dependent, for the full test to judge at this `level`. */
export function likelySuspects(
  store: FeatureStore,
  proxy: AdditiveProxy,
  requests: readonly SuspectRequest[],
  level: number,
  among: readonly number[] = [...store.dataset.variables.keys()],
): number[][] {
  const { rows } = store.dataset;
  const least = UNSUSPICIOUS - 2 * Math.log(level);
  const overlaps = withPanels(() =>
    residualOverlaps(
      store,
      requests.map((request) => probeOf(store, request)),
      among,
    ),
  );
  return requests.map(({ y, given, excluded }, index) => {
    const barred = new Set(excluded);
    const places = [...among.keys()].filter((place) => !barred.has(among[place]));
    const likely =
      places.length > PROXY_BUDGET
        ? best(places, (place) => overlaps[index][place], PROXY_BUDGET, least / (2 * rows))
        : places;
    const few = likely.map((place) => among[place]);
    return best(few, (x) => proxy.dependence(x, y, given), MAX_SUSPECTS, least);
  });
}
