// What happens between a quantity and its column.

import type { Random } from "@causeflow/numerics";
import { quantile, standardize } from "@causeflow/numerics";
import { drawOne, drawPoisson } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { chance, either, filled, rising, spanning } from "./draws.js";

type Distortion = (random: Random, values: Values, size: number) => Values;

/** From `least` up to half of the rows lie at a ceiling, or at a floor. */
export function clipped(random: Random, values: Values, least: number): Values {
  const sign = either(random, 1);
  const limit = quantile(values.map((value) => sign * value).sort(), 1 - spanning(random, least, 0.5));
  return values.map((value) => Math.min(limit, sign * value));
}

const limited: Distortion = (random, values) => clipped(random, values, 0.01);

function saturated(random: Random, values: Values): Values {
  const [steepness, middle] = [random.between(0.4, 1.2), random.between(-0.7, 0.7)];
  return values.map(chance(random, 0.6) ? (value) => Math.tanh(steepness * (value - middle)) : rising(random, 0.6));
}

const exponential: Distortion = (_, values, size) => values.map((value) => Math.exp((0.3 + size) * Math.min(8, value)));

function undetected(random: Random, values: Values): Values {
  const limit = random.between(-1.3, 0.2);
  return values.map((value) => (value < limit ? Number.NaN : value));
}

function noisy(random: Random, values: Values, size: number): Values {
  const noise = 0.08 * 12 ** size * random.between(0.5, 1.5);
  return values.map((value) => value + noise * random.gaussian());
}

function coarse(random: Random, values: Values): Values {
  const step = spanning(random, 0.04, 1.2);
  return values.map((value) => Math.round(value / step));
}

/** Each with how often a world has it. `size`, from 0 to 1, is drawn once for a world. */
const DISTORTIONS: [share: number, Distortion][] = [
  [0.3, noisy],
  [0.12, exponential],
  [0.1, saturated],
  [0.08, limited],
  [0.12, coarse],
  [0.04, (random, values) => values.map((value) => (chance(random, 0.01) ? 6 * random.gaussian() : value))],
  [0.03, (random, values, size) => values.map((value) => (chance(random, 0.3 * size) ? Number.NaN : value))],
  [0.03, undetected],
];

/** Some rows are wilder than others, in every column at once. */
function stormy(random: Random, columns: readonly Values[]): Values[] {
  const width = random.between(0.2, 0.8);
  const sizes = filled(columns[0].length, () => Math.exp(width * random.gaussian()));
  return columns.map((values) => standardize(values).map((value, row) => value * sizes[row]));
}

/** The columns as recorded. Each distortion is drawn by itself, `often` times as often as usual, and hits some or all of them. */
export function recorded(random: Random, exact: readonly Values[], often = 1): Values[] {
  let columns = chance(random, 0.04 * often) ? stormy(random, exact) : [...exact];
  for (const [share, distort] of DISTORTIONS) {
    if (!chance(random, often * share)) continue;
    const [size, reach] = [random.unit(), chance(random, 0.5) && share >= 0.1 ? 1 : random.between(0.15, 0.6)];
    columns = columns.map((values) =>
      chance(random, reach) && !values.includes(Number.NaN) ? distort(random, standardize(values), size) : values,
    );
  }
  return columns;
}

/** One distortion, of a kind that bends a column's margin and nothing else. */
export function bent(random: Random, values: Values): Values {
  const distort = drawOne<Distortion>(random, [
    exponential,
    saturated,
    saturated,
    saturated,
    limited,
    limited,
    limited,
    undetected,
    undetected,
  ]);
  return distort(random, standardize(values), random.unit());
}

/** Counts of log levels, in samples of unequal depth. */
export function asCounts(random: Random, logs: readonly Values[]): Values[] {
  const [level, width, unevenness] = [spanning(random, 0.5, 200), random.between(0.4, 1), random.between(0, 0.7)];
  const depths = filled(logs[0].length, () => Math.exp(unevenness * random.gaussian()));
  return logs.map((values) => {
    const own = level * Math.exp(random.gaussian());
    return standardize(values).map((value, row) =>
      Math.max(0, drawPoisson(random, own * depths[row] * Math.exp(width * Math.min(5, value)))),
    );
  });
}

/** Each row as shares of its whole. */
export function asShares(logs: readonly Values[]): Values[] {
  const parts = logs.map((values) => standardize(values).map((value) => Math.exp(0.7 * Math.min(5, value))));
  const totals = filled(logs[0].length, (row) => parts.reduce((sum, part) => sum + part[row], 0));
  return parts.map((part) => part.map((value, row) => value / totals[row]));
}
