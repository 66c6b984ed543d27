// Effects that are no curve plus noise: counts, chances and waiting times, amounts that meet a limit, and causes that act
// on some rows more than on others.

import { logistic, sum } from "@causeflow/core";
import type { Random } from "@causeflow/numerics";
import { mean, standardize } from "@causeflow/numerics";
import { drawOne, drawPoisson } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { anyCurve, chance, either, filled, repeated, spanning } from "./draws.js";
import { recorded } from "./recording.js";
import { sizeOf, systemOf } from "./tables.js";
import type { World } from "./world.js";
import { named, truthAmong } from "./world.js";

/** Draws one node's constants, and then a row's value from its parents' weighted parts. */
type Response = (random: Random) => (parts: number[]) => number;

const waiting = (random: Random): number => -Math.log(random.unit());

/** With a mean of 1. */
const gamma = (random: Random, shape: number): number => mean(repeated(shape, () => waiting(random)));

const successes = (random: Random, trials: number, share: number): number =>
  sum(repeated(trials, () => Number(chance(random, share))));

/** Keeps a mean on the log scale within reach. */
const rateOf = (parts: number[], slope: number): number => Math.exp(Math.min(3.5, slope * sum(parts)));

/** Generalized linear models. Their parts are standardized. */
export const FAMILIES: Record<string, Response> = {
  gaussian: (random) => (parts) => sum(parts) + random.gaussian(),
  binary(random) {
    const [base, slope] = [random.gaussian(), spanning(random, 0.8, 2.5)];
    return (parts) => Number(chance(random, logistic(base + slope * sum(parts))));
  },
  ordinal(random) {
    const cuts = repeated(2 + random.below(5), () => 1.3 * random.gaussian());
    return (parts) => {
      const level = sum(parts) + random.gaussian();
      return cuts.filter((cut) => cut < level).length;
    };
  },
  count(random) {
    const [base, slope, shape] = [spanning(random, 0.7, 25), random.between(0.3, 0.7), drawOne(random, [0, 0, 2, 6])];
    return (parts) => drawPoisson(random, base * rateOf(parts, slope) * (shape ? gamma(random, shape) : 1));
  },
  positive(random) {
    const [slope, shape] = [random.between(0.3, 0.8), drawOne(random, [1, 2, 4, 10])];
    return (parts) => rateOf(parts, slope) * gamma(random, shape);
  },
  share(random) {
    const [base, trials, blur] = [random.gaussian(), Math.round(spanning(random, 5, 40)), random.below(2)];
    return (parts) => (successes(random, trials, logistic(base + sum(parts))) + blur * random.unit()) / (trials + blur);
  },
  hurdle(random) {
    const [base, steepness, slope] = [random.between(-0.5, 2), random.between(0, 1.5), random.between(0.2, 0.6)];
    return (parts) =>
      chance(random, logistic(base + steepness * sum(parts))) ? rateOf(parts, slope) * gamma(random, 4) : 0;
  },
  floored(random) {
    const base = random.between(-0.3, 1.8);
    return (parts) => Math.max(0, base + sum(parts) + random.gaussian());
  },
  lifetime(random) {
    const [end, stagger, power] = [spanning(random, 1, 8), random.below(2), spanning(random, 0.4, 1)];
    return (parts) =>
      Math.min(end * (1 - 0.8 * stagger * random.unit()), rateOf(parts, 0.7) * waiting(random) ** power);
  },
};

/** Their parts are amounts: never negative, and about 1. A root has an amount of its own. */
const FLOWS: Record<string, Response> = {
  capacity(random) {
    const [least, reach, blur] = [random.unit(), spanning(random, 0.5, 3), spanning(random, 0.01, 0.3)];
    return (parts) =>
      Math.min(parts.length > 0 ? sum(parts) : Infinity, least + reach * gamma(random, 2)) *
      Math.exp(blur * random.gaussian());
  },
  scarcest(random) {
    const blur = spanning(random, 0.05, 0.5);
    return (parts) => (parts.length > 0 ? Math.min(...parts) : gamma(random, 3)) + blur * waiting(random);
  },
  latest(random) {
    const [size, adds] = [spanning(random, 0.3, 1.5), chance(random, 0.6)];
    return (parts) => {
      const [own, most] = [size * gamma(random, 2), Math.max(0, ...parts)];
      return adds ? most + own : Math.max(most, own) * Math.exp(0.05 * random.gaussian());
    };
  },
  survivors(random) {
    const [passed, arrivals] = [spanning(random, 2, 20), spanning(random, 1, 12)];
    return (parts) => successes(random, Math.round(2 * passed * sum(parts)), 0.5) + drawPoisson(random, arrivals);
  },
};

/** Their parts are standardized. */
const UNEVEN: Record<string, Response> = {
  responders(random) {
    const [share, noise] = [random.between(0.25, 0.85), spanning(random, 0.3, 1)];
    return (parts) => (chance(random, share) ? sum(parts) / share : 0) + noise * random.gaussian();
  },
  slopes(random) {
    const [scatter, noise] = [random.between(0.3, 1.2), spanning(random, 0.3, 1)];
    return (parts) => sum(parts.map((part) => part * (1 + scatter * random.gaussian()))) + noise * random.gaussian();
  },
  blurred(random) {
    const [curve, blur, noise] = [anyCurve(random), spanning(random, 0.2, 1), spanning(random, 0.02, 0.2)];
    return (parts) =>
      parts.length > 0
        ? sum(parts.map((part) => curve(part + blur * random.gaussian()))) + noise * random.gaussian()
        : random.gaussian();
  },
  cyclic(random) {
    const [frequency, phase, slope] = [spanning(random, 2, 7), random.between(0, 7), drawOne(random, [0, 0, 0.5])];
    const noise = spanning(random, 0.2, 0.8);
    return (parts) =>
      sum(parts.map((part) => slope * part + Math.sin(frequency * part + phase))) + noise * random.gaussian();
  },
};

/** Standardized and tame, or else in logarithms first. */
function asPredictor(values: Values, inLogs: boolean): Values {
  const own = inLogs && values.every((value) => value >= 0) ? values.map(Math.log1p) : values;
  return standardize(own).map((value) => Math.max(-4, Math.min(4, value)));
}

function asAmount(values: Values): Values {
  const usual = mean(values) || 1;
  return values.map((value) => value / usual);
}

/** A table whose nodes all have one of the `responses`, or each one of a few. */
function tableOf(random: Random, responses: Record<string, Response>): World {
  const size = sizeOf(random);
  const [variables, rows] = [Math.min(size.variables, 25), Math.min(size.rows, 2500)];
  const trouble = drawOne(random, [0, 0, 0.5, 1]);
  const { wiring: looped, shown, style } = systemOf(random, variables, trouble);
  const wiring = looped.map((parents, node) => parents.filter((parent) => parent < node));
  const all = Object.values(responses);
  const used = repeated(drawOne(random, [1, 1, 2, 5]), () => drawOne(random, all));
  const [areAmounts, inLogs] = [responses === FLOWS, chance(random, 0.3)];
  const [values, seen]: Values[][] = [[], []];
  for (const parents of wiring) {
    const respond = drawOne(random, used)(random);
    const sizes = parents.map(() => 1.1 * spanning(random, Math.max(0.25, style.weakest), 1));
    const weights = areAmounts ? sizes : sizes.map((weight) => either(random, weight));
    const own = filled(rows, (row) => respond(parents.map((parent, at) => weights[at] * seen[parent][row])));
    values.push(own);
    seen.push(areAmounts ? asAmount(own) : asPredictor(own, inLogs));
  }
  const columns = recorded(
    random,
    shown.map((node) => values[node]),
    trouble / 2,
  );
  return {
    columns: named(columns, shown),
    truth: truthAmong(wiring, shown),
    options: {},
  };
}

export const generalizedTable = (random: Random): World => tableOf(random, FAMILIES);
export const flowTable = (random: Random): World => tableOf(random, FLOWS);
export const unevenTable = (random: Random): World => tableOf(random, UNEVEN);
