// Rows in time, with causes that act in whole steps.

import { arrowsInto } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { standardize, subtract } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { DiscoverOptions } from "@causeflow/stage";
import type { Values } from "./draws.js";
import { anyCurve, chance, either, lawsOf, noiseFrom, repeated, spanning } from "./draws.js";
import { recorded } from "./recording.js";
import { troubleOf } from "./tables.js";
import { wire } from "./wiring.js";
import type { World } from "./world.js";
import { columnsAmong, nameOfNode, Truth } from "./world.js";

export const BURN_IN = 60;

export const dayOf = (row: number): string => new Date(Date.UTC(2010, 0, 1 + row)).toISOString().slice(0, 10);

/** A standardized series that keeps this share of its last value. */
export function lingering(random: Random, laws: readonly string[], length: number, memory: number): Values {
  const values = noiseFrom(random, laws, length);
  for (let row = 1; row < length; row++) values[row] += memory * values[row - 1];
  return standardize(values);
}

export function asSeries(
  random: Random,
  values: Values[],
  shown: number[],
  truth: Truth,
  lags: DiscoverOptions["lags"],
): World {
  const labels = chance(random, 0.75) ? { date: repeated(values[0].length, dayOf) } : undefined;
  truth.anyLag ||= lags === 0;
  return { columns: columnsAmong(values, shown), labels, truth, options: { lags } };
}

/** Causes that act within a row, or a whole number of rows later. */
export function steppedSeries(random: Random, leastRows = 100): World {
  const isMarket = chance(random, 0.15);
  const variables = Math.round(isMarket ? spanning(random, 8, 22) : spanning(random, 2.5, 16));
  const length = BURN_IN + Math.round(spanning(random, isMarket ? 500 : leastRows, 2500));
  const [trouble, laws] = [troubleOf(random), lawsOf(random)];
  const [sameDay, density, strength] = [
    isMarket ? 0 : drawOne(random, [0, 0.3, 0.5, 0.8]),
    random.between(0, 1.6),
    spanning(random, 0.25, 0.8),
  ];
  const [memory, deepest, isCurved] = [
    isMarket ? 0 : drawOne(random, [0, 0.3, 0.6, 0.9]),
    drawOne(random, [1, 2, 2, 4]),
    chance(random, 0.35),
  ];
  // Some links change their sign with the period, or with the season.
  const [isFickle, wavelength, phase] = [
    chance(random, 0.15),
    chance(random, 0.7) ? length / Math.PI : 58.13,
    random.between(-0.6, 0.6),
  ];
  const truth = new Truth();
  const turned = random.shuffled(repeated(variables, (node) => node));
  const links = (density < 0.2 ? [] : arrowsInto(wire(random, variables, undefined, density))).map(([from, to]) => {
    const lag = chance(random, sameDay) ? 0 : 1 + Math.floor(deepest * random.unit() ** 1.5);
    const [source, target] = lag > 0 ? [turned[from], turned[to]] : [from, to];
    truth.addArrow(nameOfNode(source), nameOfNode(target), lag);
    const curve = isCurved && chance(random, 0.6) ? anyCurve(random) : (value: number) => value;
    return {
      source,
      target,
      lag,
      curve,
      weight: either(random, strength * random.between(0.5, 1.1)),
      inSpread: chance(random, 0.04),
      turns: lag === 0 && isFickle && chance(random, 0.5),
    };
  });
  const hidden = repeated(isMarket || chance(random, 0.5 * trouble) ? 1 + random.below(3) : 0, () => {
    const [isBroad, delay] = [isMarket || chance(random, 0.6), drawOne(random, [0, 0, 1, 2, 3])];
    const reached = random.shuffled(turned).slice(0, isBroad ? variables : 2 + random.below(3));
    if (isBroad) truth.addBroad(reached.map(nameOfNode));
    else truth.addHidden(reached.map(nameOfNode));
    const acts = new Map(
      reached.map((node) => [
        node,
        { lag: random.below(delay + 1), weight: random.between(0.5, 2) * (chance(random, 0.8) ? 1 : -1) },
      ]),
    );
    return {
      values: lingering(
        random,
        laws,
        length,
        isMarket ? random.between(-0.1, 0.2) : drawOne(random, [0, 0.4, 0.7, 0.85, 0.97]),
      ),
      acts,
    };
  });
  const turbulence = lingering(random, ["gaussian"], length, 0.97).map((value) => value * (trouble > 0 ? 0.5 : 0));
  const [isVolatile, season] = [chance(random, 0.3), chance(random, 0.15) ? random.between(0.5, 2) : 0];
  const series = turned.map((_, node) => {
    const kept = memory * random.between(0.4, 1.05);
    if (kept > 0) truth.addArrow(nameOfNode(node), nameOfNode(node), 1);
    return {
      kept,
      noise: noiseFrom(random, laws, length),
      values: new Float64Array(length),
      into: links.filter(({ target }) => target === node),
    };
  });
  for (let row = deepest + 3; row < length; row++) {
    for (const [node, { kept, noise, values, into }] of series.entries()) {
      let [sum, logScale] = [0, isVolatile ? turbulence[row] : 0];
      for (const { source, lag, curve, weight, inSpread, turns } of into) {
        const cause = series[source].values[row - lag];
        if (inSpread) logScale += Math.tanh(cause) / 2;
        else
          sum +=
            (turns ? Math.sign(Math.cos(row / wavelength + phase)) : 1) *
            weight *
            curve(6 * Math.tanh((cause * Math.sqrt(1 - series[source].kept ** 2)) / 6));
      }
      for (const { values: cause, acts } of hidden)
        sum += (acts.get(node)?.weight ?? 0) * cause[row - (acts.get(node)?.lag ?? 0)];
      values[row] = kept * values[row - 1] + sum + Math.exp(logScale) * noise[row];
    }
  }
  const exact = series.map(({ values }) =>
    standardize(values.slice(BURN_IN)).map((value, row) => value + season * Math.sin(row / 58.13)),
  );
  const shown = [...series.keys()];
  return asSeries(
    random,
    recorded(random, exact, isMarket ? 0 : 0.6 * trouble),
    shown,
    truth,
    drawOne(random, [0, 1, deepest, deepest, "auto", "auto"] as const),
  );
}

/** A lasting hidden cause, such as the weather or the load, that reaches each of a few series after a delay of its own. */
export function staggeredSeries(random: Random): World {
  const [variables, rows, deepest] = [
    2 + random.below(6),
    Math.round(spanning(random, 250, 2000)),
    1 + random.below(3),
  ];
  const [laws, memory, truth] = [lawsOf(random), drawOne(random, [0, 0, 0.4, 0.8]), new Truth()];
  const length = BURN_IN + rows;
  const drivers = repeated(drawOne(random, [0, 1, 1, 1, 2]), () =>
    lingering(random, laws, length, random.between(0.3, 0.97)),
  );
  const [reach, strength] = [drawOne(random, [0.6, 1, 1]), spanning(random, 0.6, 3)];
  const linked = drivers.length > 0 ? drawOne(random, [0, 0, 0.3]) : 0.6;
  const reached = drivers.map((): string[] => []);
  const values: Values[] = [];
  for (let node = 0; node < variables; node++) {
    const kept = memory * random.between(0.5, 1.1);
    const own = lingering(random, laws, length, kept);
    const add = (cause: Values, lag: number, weight: number): void =>
      subtract(own.subarray(lag), -weight, cause.subarray(0, length - lag));
    if (kept > 0) truth.addArrow(nameOfNode(node), nameOfNode(node), 1);
    for (const [at, driver] of drivers.entries()) {
      if (!chance(random, reach)) continue;
      add(driver, random.below(deepest + 1), strength * random.between(0.6, 1.2) * (chance(random, 0.85) ? 1 : -1));
      reached[at].push(nameOfNode(node));
    }
    if (node > 0 && chance(random, linked)) {
      const [source, lag] = [random.below(node), 1 + random.below(deepest)];
      add(values[source], lag, either(random, strength * random.between(0.4, 1)));
      truth.addArrow(nameOfNode(source), nameOfNode(node), lag);
    }
    values.push(standardize(own));
  }
  for (const columns of reached) truth.addBroad(columns);
  const readings = recorded(
    random,
    values.map((own) => own.slice(BURN_IN)),
    0.4,
  );
  return asSeries(random, readings, [...values.keys()], truth, drawOne(random, [1, deepest, deepest, "auto"] as const));
}
