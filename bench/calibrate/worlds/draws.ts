// Random numbers, laws and curves.

import type { Random } from "@causeflow/numerics";
import { standardize } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";

export type Values = Float64Array;
export type Curve = (value: number) => number;

export const chance = (random: Random, share: number): boolean => random.unit() < share;
export const spanning = (random: Random, low: number, high: number): number => low * (high / low) ** random.unit();
export const either = (random: Random, size: number): number => (chance(random, 0.5) ? size : -size);
export const repeated = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
export const filled = (rows: number, make: (row: number) => number): Values =>
  new Float64Array(rows).map((_, row) => make(row));

/** One of the keys, each as likely as its weight. */
export function weighted<Key extends string>(random: Random, weights: Record<Key, number>): Key {
  const entries = Object.entries(weights) as [Key, number][];
  let left = random.unit() * entries.reduce((sum, [, weight]) => sum + weight, 0);
  for (const [key, weight] of entries) {
    left -= weight;
    if (left < 0) return key;
  }
  return entries[0][0];
}

const REACH = 6;
const STEPS = 96;

/** Joins values on an even grid, and goes on straight beyond it. */
function through(heights: readonly number[]): Curve {
  return (value) => {
    const place = ((value + REACH) * STEPS) / (2 * REACH);
    const low = Math.max(0, Math.min(STEPS - 1, Math.floor(place)));
    return heights[low] + (place - low) * (heights[low + 1] - heights[low]);
  };
}

/** A draw from a Gaussian process, on the grid. */
function wavy(random: Random, length: number): number[] {
  const waves = repeated(12, () => [
    random.gaussian() / Math.sqrt(6),
    random.gaussian() / length,
    random.between(0, 7),
  ]);
  return repeated(STEPS + 1, (step) =>
    waves.reduce(
      (sum, [height, frequency, phase]) =>
        sum + height * Math.cos(frequency * REACH * ((2 * step) / STEPS - 1) + phase),
      0,
    ),
  );
}

/** A rising curve, the logarithm of whose slope varies by `bend`. */
export function rising(random: Random, bend: number): Curve {
  let height = 0;
  return through(wavy(random, spanning(random, 0.7, 3)).map((slope) => (height += Math.exp(bend * slope))));
}

export function anyCurve(random: Random): Curve {
  const [stretch, shift] = [either(random, spanning(random, 0.6, 2.2)), random.between(-0.8, 0.8)];
  const shape = drawOne<() => Curve>(random, [
    () => Math.tanh,
    () => Math.tanh,
    () => Math.sin,
    () => (x) => Math.log1p(x * x),
    () => (x) => Math.log1p(Math.exp(Math.min(30, 2 * x))),
    () => (x) => Math.exp(Math.min(2, x / 2)),
    () => (x) => x + 0.3 * x * x,
    () => rising(random, random.between(0.3, 1)),
    () => through(wavy(random, spanning(random, 1, 3))),
  ])();
  return (value) => shape(stretch * value + shift);
}

const LAWS: Record<string, (random: Random) => () => number> = {
  gaussian: (random) => random.gaussian,
  uniform: (random) => random.unit,
  laplace: (random) => () => Math.log(random.unit() / random.unit()),
  exponential: (random) => () => Math.log(random.unit()),
  arcsine: (random) => () => Math.cos(Math.PI * random.unit()),
  student: (random) => () => random.gaussian() / Math.sqrt(-Math.log(random.unit() * random.unit())),
  lognormal(random) {
    const width = random.between(0.2, 0.9);
    return () => Math.exp(width * random.gaussian());
  },
  warped(random) {
    const warp = rising(random, random.between(0.2, 0.8));
    return () => warp(random.gaussian());
  },
  clustered(random) {
    const centres = repeated(2 + random.below(3), () => 2.5 * random.gaussian());
    return () => drawOne(random, centres) + random.gaussian();
  },
  levels(random) {
    const count = Math.round(spanning(random, 2, 30));
    return () => random.below(count);
  },
};

/** The laws that one world draws its noises from. */
export function lawsOf(random: Random, gaussianShare = 0.25): string[] {
  if (chance(random, gaussianShare)) return ["gaussian"];
  return drawOne(random, [
    ["gaussian", "uniform", "laplace", "exponential", "arcsine"],
    ["uniform", "laplace", "exponential", "arcsine"],
    ["uniform", "laplace", "exponential"],
    ["gaussian", "gaussian", "student", "lognormal", "warped"],
    ["gaussian", "warped", "lognormal", "laplace", "uniform", "student"],
    [drawOne(random, ["uniform", "laplace", "exponential", "student", "lognormal"])],
  ]);
}

export const ROOT_LAWS = Object.keys(LAWS);

/** With mean 0 and variance 1, skewed either way. */
export function noiseFrom(random: Random, laws: readonly string[], rows: number): Values {
  const [draw, sign] = [LAWS[drawOne(random, laws)](random), either(random, 1)];
  return standardize(filled(rows, () => sign * draw()));
}
