// Credit for explaining each variable, shared out among its possible causes by componentwise boosting (Bühlmann and Yu,
// 2003). Unlike a test, that orders the weak candidates too.

import { spreadOut } from "@causeflow/core";
import type { FeatureStore } from "@causeflow/independence";
import {
  crossProduct,
  gaussianEigenfunctions,
  highest,
  orthonormalize,
  Panel,
  subtract,
  withPanels,
} from "@causeflow/numerics";
import { LRUCache } from "lru-cache";

/** A cause acts through a line and two bends, which count for less. */
const WEIGHTS = [1, 0.5, 0.5];
const WIDTH = WEIGHTS.length;
const BANDWIDTH = 1.2;
const STEPS = 40;
const RATE = 0.2;
/** Each effect's causes are picked from this many, the most strongly associated. */
export const RANKED_CAUSES = 100;
/** Causes that are never picked are ordered by this share of their association. */
const UNPICKED_SHARE = 1e-3;
const TILE = 128;
const CACHE_BYTES = 96 * 2 ** 20;

/** Each variable as a cause: `WIDTH` orthonormal columns, or zeros. */
export class CauseFeatures {
  private readonly cache = new LRUCache<number, Float32Array[]>({
    maxSize: CACHE_BYTES,
    sizeCalculation: () => 4 * WIDTH * this.store.dataset.rows,
    memoMethod: (variable) => this.make(variable),
  });

  constructor(readonly store: FeatureStore) {}

  panelOf(variables: readonly number[]): Panel {
    return Panel.of(variables.flatMap((variable) => this.cache.memo(variable)));
  }

  private make(variable: number): Float32Array[] {
    const { dataset, completeRows, context } = this.store;
    const { kind } = dataset.variables[variable];
    const rows = completeRows.of([variable]);
    const columns =
      kind === "categorical"
        ? this.store.of(variable).columns
        : withPanels(() => {
            const known = [...context.trends, ...context.bends];
            const first = 1 + known.length;
            const panel = Panel.filled(rows.count, first + WIDTH, 1);
            for (const [at, column] of known.entries()) panel.set(1 + at, column, rows.picked);
            panel.set(first, this.store.trendOf(variable), rows.picked);
            gaussianEigenfunctions(panel.slice(first + 1), panel.slice(first, first + 1), BANDWIDTH);
            const kept = orthonormalize(panel);
            const own = panel.slice(kept.filter((position) => position < first).length, kept.length);
            return own.toColumns().map((column) => spreadOut(column, rows, dataset.rows));
          });
    return WEIGHTS.map((_, at) => columns[at] ?? new Float32Array(dataset.rows));
  }
}

function energyAt(products: Float64Array, first: number): number {
  let energy = 0;
  for (let k = 0; k < WIDTH; k++) energy += WEIGHTS[k] * products[first + k] ** 2;
  return energy;
}

function effectsPanel({ store }: CauseFeatures, effects: readonly number[]): Panel {
  return Panel.of(effects.map((effect) => store.of(effect).columns[0] ?? new Float32Array(store.dataset.rows)));
}

/** For each effect, the other variables among `causes` that go with it most closely, the closest first. */
export function closestCauses(
  features: CauseFeatures,
  effects: readonly number[],
  causes: readonly number[],
): number[][] {
  const energies = effects.map(() => new Float64Array(causes.length));
  withPanels(() => {
    const panel = effectsPanel(features, effects);
    for (let first = 0; first < causes.length; first += TILE) {
      withPanels(() => {
        const tile = causes.slice(first, first + TILE);
        const products = crossProduct(panel, features.panelOf(tile));
        for (const [index, own] of energies.entries()) {
          for (let at = 0; at < tile.length; at++)
            own[first + at] = energyAt(products, WIDTH * (index * tile.length + at));
        }
      });
    }
  });
  return energies.map((own, index) =>
    highest(own, RANKED_CAUSES + 1)
      .map((at) => causes[at])
      .filter((cause) => cause !== effects[index])
      .slice(0, RANKED_CAUSES),
  );
}

function strongestClaim(left: Float64Array, causes: readonly number[], favour: readonly number[]): number {
  let best = 0;
  for (let at = 0, claim = 0; at < causes.length; at++) {
    const own = favour[causes[at]] * energyAt(left, WIDTH * at);
    if (!(own > claim)) continue;
    best = at;
    claim = own;
  }
  return best;
}

/** The share of the effect's variance that each cause is credited with. A cause's `favour` multiplies its claim. */
export function creditsFor(
  features: CauseFeatures,
  effect: number,
  causes: readonly number[],
  favour: readonly number[],
): number[] {
  if (causes.length === 0) return [];
  return withPanels(() => {
    const panel = features.panelOf(causes);
    const left = crossProduct(effectsPanel(features, [effect]), panel);
    const credits = causes.map((_, at) => UNPICKED_SHARE * energyAt(left, WIDTH * at));
    const overlaps: Float64Array[] = [];
    for (let step = 0; step < STEPS; step++) {
      const best = strongestClaim(left, causes, favour);
      credits[best] += RATE * (2 - RATE) * energyAt(left, WIDTH * best);
      overlaps[best] ??= crossProduct(panel.slice(WIDTH * best, WIDTH * (best + 1)), panel);
      const [overlap, moves] = [overlaps[best], WEIGHTS.map((weight, k) => RATE * weight * left[WIDTH * best + k])];
      for (let k = 0; k < WIDTH; k++)
        subtract(left, moves[k], overlap.subarray(k * left.length, (k + 1) * left.length));
    }
    return credits;
  });
}
