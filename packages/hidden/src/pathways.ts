// A factor that a knock-out moves lies downstream of the target. It is a pathway, and to condition on it would cut the
// target off from all that it does.

import type { FeatureStore } from "@causeflow/independence";
import { dot } from "@causeflow/numerics";
import { blend, type Reach, whitener } from "./linear-model.js";
import { withoutDirection } from "./rotation.js";

/** A condition drives a factor if it moves it by this many deviations, and this many standard errors... */
const LEAST_SHIFT = 0.5;
const SIGNIFICANCE = 4;
/** ...and that is this share of all that it moves beyond its targets and their arrows. */
const LEAST_SHARE = 0.5;

/** A linear model with factors, as plain numbers. Parents go by position among the members. */
export interface PlainModel {
  members: readonly number[];
  reach: number[][];
  equations: { parents: readonly number[]; slopes: number[]; loadings: number[]; noise: number }[];
}

/** The levels of the condition that act on the same variables. */
export interface Treatment {
  levels: readonly number[];
  targets: readonly number[];
}

/** How far a treatment moves the noise of each equation, in units of that noise, and the variance that chance gives that. */
interface Push {
  shifts: Float64Array;
  free: Float64Array;
  chance: number;
}

function pushesOf(store: FeatureStore, { members, equations }: PlainModel, treatments: readonly Treatment[]): Push[] {
  const { codes = new Float64Array(), levels = [] } = store.dataset.design?.condition ?? {};
  // Untreated rows come last.
  const places = levels.map(() => treatments.length);
  for (const [at, treatment] of treatments.entries()) for (const level of treatment.levels) places[level] = at;
  const arms = codes.map((code) => places[code] ?? treatments.length);
  const sizes = new Float64Array(treatments.length + 1);
  for (const arm of arms) sizes[arm]++;
  const means = members.map((member) => {
    const trend = store.trendOf(member);
    const sums = new Float64Array(sizes.length);
    for (let row = 0; row < arms.length; row++) sums[arms[row]] += trend[row];
    const own = sums.map((sum, arm) => sum / sizes[arm] || 0);
    const within = Math.sqrt(Math.max(0, 1 - dot(own, sums) / arms.length));
    // Without untreated rows, the baseline is the mean of all, which is 0.
    return own.map((level) => (level - own[treatments.length]) / within || 0);
  });
  return treatments.map(({ targets }, arm) => {
    const free = Float64Array.from(members, (member) => Number(!targets.includes(member)));
    const shifts = Float64Array.from(equations, ({ parents, slopes, noise }, child) => {
      const left = parents.reduce((rest, parent, at) => rest - slopes[at] * means[parent][arm], means[child][arm]);
      return (free[child] * left) / Math.sqrt(noise);
    });
    return { shifts, free, chance: 1 / sizes[arm] + 1 / (sizes[treatments.length] || arms.length) };
  });
}

/** The direction among the factors in which a push moves them, if it drives one. */
function drivenBy({ shifts, free, chance }: Push, factors: readonly Float64Array[]): Float64Array | undefined {
  const loadings = factors.map((factor) => free.map((isFree, at) => isFree * factor[at]));
  const { rows } = whitener(loadings.length, (f, g) => dot(loadings[f], loadings[g]));
  const parts = new Float64Array(rows.map((row) => dot(blend(row, loadings), shifts)));
  const direction = blend(parts, rows);
  const [moved, explained] = [Math.hypot(...direction), dot(parts, parts) - chance * parts.length];
  const error = Math.sqrt(chance * (1 + moved ** 2 / explained));
  const all = dot(shifts, shifts) - chance * dot(free, free);
  return moved > Math.max(LEAST_SHIFT, SIGNIFICANCE * error) && explained > LEAST_SHARE * all ? direction : undefined;
}

/** The reach of the factors that no treatment drives. The data set must still have the conditions' differences. */
export function withoutPathways(store: FeatureStore, model: PlainModel, treatments: readonly Treatment[]): Reach {
  const { members, equations, reach } = model;
  const size = (push: Push): number => dot(push.shifts, push.shifts) / push.chance;
  const both: Float64Array[] = reach.map((own, f) =>
    Float64Array.of(...equations.map(({ loadings, noise }) => loadings[f] / Math.sqrt(noise)), ...own),
  );
  return pushesOf(store, model, treatments)
    .sort((a, b) => size(b) - size(a))
    .reduce((factors, push) => {
      const direction = factors.length > 0 && drivenBy(push, factors);
      return direction ? withoutDirection(factors, direction) : factors;
    }, both)
    .map((factor) => factor.subarray(members.length));
}
