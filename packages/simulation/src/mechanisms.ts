// How a variable of a random DAG is made from its standardized parents and its noise.
import { type Random, standardize } from "@causeflow/numerics";
import { drawCoefficient, drawOne } from "./draws.js";
import type { DagModel } from "./options.js";

type Column = Float64Array;
type Mechanism = (random: Random, parents: Column[], noise: Column) => Column;

/** Saturating, periodic, even, one-sided and bump-shaped. None grows faster than a line, so tails stay tame. */
const SHAPES: ((x: number) => number)[] = [
  Math.tanh,
  Math.sin,
  (x) => Math.hypot(0.5, x),
  (x) => x + Math.hypot(0.5, x),
  (x) => Math.exp(-(x ** 2) / 2),
];

/** Invertible distortions, as of a sensor that saturates or an intensity that is exponential. */
const DISTORTIONS: ((x: number) => number)[] = [
  (x) => Math.asinh(2 * x),
  (x) => Math.exp(Math.asinh(x)),
  (x) => x * Math.sqrt(1 + Math.abs(x)),
];

/** Against noise of variance 1, every parent is felt and no child is a mere copy. */
const WEIGHTS = [0.7, 1.5] as const;
/** One parent changes the noise's spread by a factor of two to four across its range. */
const LOG_SCALE_WEIGHTS = [0.3, 0.7] as const;

function bend(random: Random, column: Column): Column {
  const shape = drawOne(random, SHAPES);
  const [gain, offset] = [drawCoefficient(random, 0.8, 1.6), random.between(-0.6, 0.6)];
  return standardize(column.map((value) => shape(gain * value + offset)));
}

function combine(random: Random, terms: Column[], [least, most]: readonly [number, number]): Column {
  const weights = terms.map(() => drawCoefficient(random, least, most));
  return terms[0].map((_, row) => weights.reduce((sum, weight, term) => sum + weight * terms[term][row], 0));
}

const linear: Mechanism = (random, parents, noise) =>
  combine(random, parents, WEIGHTS).map((value, row) => value + noise[row]);

const additive: Mechanism = (random, parents, noise) => {
  const terms = parents.map((parent) => bend(random, parent));
  return linear(random, terms, noise);
};

const locationScale: Mechanism = (random, parents, noise) => {
  const bounded = parents.map((parent) => parent.map(Math.tanh));
  const scaled = combine(random, bounded, LOG_SCALE_WEIGHTS).map((logScale, row) => Math.exp(logScale) * noise[row]);
  return additive(random, parents, scaled);
};

/** Each parent's effect also depends on the value of the parent before it. */
const interacting: Mechanism = (random, parents, noise) => {
  const terms = parents.map((parent) => bend(random, parent));
  const products = terms
    .slice(1)
    .map((term, previous) => standardize(term.map((value, row) => value * Math.tanh(parents[previous][row]))));
  return linear(random, [...terms, ...products], noise);
};

const postNonlinear: Mechanism = (random, parents, noise) =>
  standardize(additive(random, parents, noise)).map(drawOne(random, DISTORTIONS));

export const MECHANISMS: Record<DagModel, Mechanism> = {
  "dag-lsnm": locationScale,
  "dag-anm": additive,
  "dag-lingam": linear,
  "dag-gaussian": linear,
  "dag-interacting": interacting,
  "dag-post-nonlinear": postNonlinear,
};
