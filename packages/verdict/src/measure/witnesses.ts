// What the correlations with a few nearby variables say of a pair.

import type { FeatureStore } from "@causeflow/independence";
import { invertInPlace } from "@causeflow/numerics";
import type { Entry, Measures } from "@causeflow/stage";
import { trendProducts } from "./columns.js";
import { clarityOf } from "./dependence.js";

/** Keeps nearly equal columns invertible. */
const RIDGE = 1e-4;

export interface WitnessQuestion {
  ends: readonly [number, number];
  witnesses: readonly number[];
  /** For each end, the witnesses that are linked to it and not to the other. */
  own: readonly (readonly number[])[];
  /** What a row is worth, where both ends follow their own last values. */
  worth: number;
}

type Correlation = (a: number, b: number) => number;

function partial(r: Correlation, a: number, b: number, given: number): number {
  return (
    (r(a, b) - r(a, given) * r(b, given)) / Math.sqrt((1 + RIDGE - r(a, given) ** 2) * (1 + RIDGE - r(b, given) ** 2))
  );
}

/** If `cause` is the cause, the effect sees the others only through it. `own` has the cause's own neighbours. */
function asCause(r: Correlation, cause: number, effect: number, all: number[], own: number[], root: number): Measures {
  const total = (of: (other: number) => number): number => all.reduce((sum, other) => sum + of(other), 0);
  const floor = (all.length + 1) / root ** 2;
  const passed = (other: number): number => r(cause, effect) * r(cause, other);
  // Positive where the two are dependent until the cause is given, as in a chain; negative at a collider.
  const turns = own.map((other) => root * (Math.abs(r(effect, other)) - Math.abs(partial(r, effect, other, cause))));
  return {
    unscreened: Math.log1p(
      (2 * total((other) => (r(effect, other) - passed(other)) ** 2)) /
        (floor + total((other) => r(effect, other) ** 2)),
    ),
    overshoot: Math.asinh(
      total((other) => (r(effect, other) - passed(other)) * passed(other)) /
        (floor + total((other) => passed(other) ** 2)),
    ),
    closer: Math.asinh(
      (4 * total((other) => (r(cause, other) ** 2 - r(effect, other) ** 2) * r(cause, other) ** 2)) /
        (floor + total((other) => r(cause, other) ** 2)),
    ),
    chain: clarityOf(Math.max(0, ...turns)),
    collides: clarityOf(-Math.min(0, ...turns)),
    leaks: clarityOf(root * Math.max(0, ...own.map((other) => Math.abs(partial(r, effect, other, cause))))),
  };
}

export function askWitnesses(
  store: FeatureStore,
  { ends, witnesses, own, worth }: WitnessQuestion,
): Required<Omit<Entry, "word">> {
  const members = [...ends, ...witnesses];
  const size = members.length;
  const matrix = trendProducts(store, members);
  const r: Correlation = (a, b) => matrix[a * size + b];
  const precision = matrix.map((value, at) => (at % (size + 1) === 0 ? 1 + RIDGE : value));
  invertInPlace(precision, size);

  const root = Math.sqrt(Math.max(1, worth * store.completeRows.of(ends).count * (1 - store.context.spentShare)));
  const all = witnesses.map((_, at) => at + 2);
  const [sign, plain] = [Math.sign(r(0, 1)), Math.abs(r(0, 1))];
  const partials = all.map((other) => sign * partial(r, 0, 1, other));
  const least = Math.min(plain, ...partials);
  const givenAll = (-sign * precision[size]) / Math.sqrt(precision[0] * precision[size + 1]);
  const [forward, backward] = [0, 1].map((cause) => ({
    ...asCause(
      r,
      cause,
      1 - cause,
      all,
      own[cause].map((other) => members.indexOf(other)),
      root,
    ),
    accounted: Math.log(precision[cause * (size + 1)]) / 2,
  }));
  const shared = {
    correlation: Math.atanh(Math.min(0.9999, plain)),
    correlationClarity: clarityOf(root * plain),
    least: 2 * least,
    leastClarity: clarityOf(root * least),
    explainedAway: Math.min(2, (plain - least) / (plain + 1 / root)),
    strengthened: 3 * (Math.max(plain, ...partials) - plain),
    givenAll: 2 * givenAll,
    givenAllClarity: clarityOf(root * givenAll),
  };
  return { shared, forward, backward };
}
