// The mean outcome when the cause is set: every row is pushed along a route, with its own noise.
import { createRandom, deriveSeed } from "@causeflow/numerics";
import type { FittedWorld } from "./fitted-world.js";
import { type Law, observe } from "./mechanism.js";
import type { Ends, Route } from "./route.js";

/** A change of units, which may differ from row to row. */
export type Convert = (value: number, row: number) => number;

export interface Experiment extends Ends {
  /** The values that the cause is set to. */
  doses: readonly number[];
  /** Whether each later dose is compared with the first, or each stands by itself. */
  contrast: boolean;
  toCause: Convert;
  fromOutcome: Convert;
}

/** For each period and, within it, each dose or contrast. */
export interface Means {
  means: Float64Array;
  /** Their variances from the sampling of rows. */
  variances: Float64Array;
  /** The rows in which the change could be followed. */
  usable: number[];
}

interface Pushing {
  /** Of a draw of the coefficients. Without it, the best are used. */
  seed?: number;
  /** Hears the outcome of the last dose or contrast in the last period, by the row in which the cause was set. */
  onChange?(row: number, value: number): void;
}

export function push(
  world: FittedWorld,
  route: Route,
  experiment: Experiment,
  rows: Int32Array,
  { seed, onChange }: Pushing = {},
): Means {
  const { outcome, doses, contrast, toCause, fromOutcome } = experiment;
  const laws = new Map<number, Law>();
  const steps = route.steps.map(({ question, period, moved }) => {
    const { family, law: lawOf } = world.mechanism(question);
    // A variable follows one law in all periods, and the members of a loop share their draw.
    const owner = question.loop?.members[0].child ?? question.child;
    const law = laws.get(question.child) ?? lawOf(seed === undefined ? seed : createRandom(deriveSeed(seed, owner)));
    laws.set(question.child, law);
    return { question, period, moved, family, law, x: new Float64Array(family.parents) };
  });
  const later = route.outcomes.map((_, period) => world.readings.shifted(period));
  const observed = world.readings.values({ variable: outcome, lag: 0 });
  const width = doses.length - Number(contrast);
  const [sums, squares, counts] = [0, 1, 2].map(() => new Float64Array(later.length * width));
  const values = new Float64Array((steps.length + 1) * doses.length);
  const shown = values.slice();
  const usable: number[] = [];
  for (const start of rows) {
    for (let dose = 0; dose < doses.length; dose++) shown[dose] = values[dose] = toCause(doses[dose], start);
    for (let at = 0; at < steps.length; at++) {
      const { question, period, moved, family, law, x } = steps[at];
      const row = later[period][start];
      let known = row >= 0 && !world.isTarget(question.child, row);
      if (known) observe(family, row, x);
      for (let k = 0; known && k < moved.length; k++)
        known = !Number.isNaN(x[moved[k][0]] + values[moved[k][1] * doses.length]);
      for (let dose = 0, slot = (at + 1) * doses.length; dose < doses.length; dose++, slot++) {
        for (let k = 0; k < moved.length; k++) x[moved[k][0]] = values[moved[k][1] * doses.length + dose];
        values[slot] = known ? law.counterfactual(row, x) : Number.NaN;
        shown[slot] = known && question.child === outcome && law.expected ? law.expected(row, x) : values[slot];
      }
    }
    for (let period = 0; period < later.length; period++) {
      const [slot, row] = [route.outcomes[period], later[period][start]];
      if (slot === undefined && contrast) continue;
      const read = (dose: number): number =>
        fromOutcome(slot === undefined ? observed[row] : shown[slot * doses.length + dose], row);
      const baseline = contrast ? read(0) : 0;
      for (let at = 0; at < width; at++) {
        const value = read(at + Number(contrast)) - baseline;
        if (!Number.isFinite(value)) continue;
        sums[period * width + at] += value;
        squares[period * width + at] += value * value;
        counts[period * width + at]++;
        if (period === later.length - 1) onChange?.(start, value);
        if (usable.at(-1) !== start) usable.push(start);
      }
    }
  }
  const isSpared = (at: number): boolean => contrast && route.outcomes[Math.floor(at / width)] === undefined;
  const means = sums.map((sum, at) => (isSpared(at) ? 0 : sum / counts[at]));
  const variances = squares.map((square, at) =>
    isSpared(at) ? 0 : (square / counts[at] - means[at] ** 2) / counts[at],
  );
  return { means, variances, usable };
}
