// An effect along one route, and how far the sampling of the data could have moved it.

import { evenlySpread, sequence } from "@causeflow/core";
import { deriveSeed, mean, variance } from "@causeflow/numerics";
import type { FittedWorld } from "./fitted-world.js";
import type { Experiment, Means } from "./push.js";
import { push } from "./push.js";
import type { Route } from "./route.js";
import type { Work } from "./work.js";
import { mapped, spanning } from "./work.js";

/** The rows that a mean is taken over. Its interval counts their sampling error. */
const MEAN_ROWS = 10_000;
/** Draws of the coefficients, which give the interval's width to about 5%, and the rows on which each is tried. */
const DRAWS = 200;
const DRAW_ROWS = 100;

/** One world's answer for each dose or contrast. */
export interface Answers {
  estimates: Float64Array;
  variances: Float64Array;
}

const unbiased = (values: number[]): number =>
  values.length > 1 ? (variance(values) * values.length) / (values.length - 1) : 0;

/** The answers of the last period. */
function lastOf(values: Float64Array, { doses, contrast }: Experiment): Float64Array {
  return values.slice(Number(contrast) - doses.length);
}

/** The route's estimates, with the variance that the rows alone give them. */
export function* tryRoute(
  world: FittedWorld,
  route: Route,
  experiment: Experiment,
): Work<Answers & Pick<Means, "usable">> {
  yield* mapped(route.steps, ({ question }) => world.mechanism(question));
  const { means, variances, usable } = push(
    world,
    route,
    experiment,
    evenlySpread(sequence(world.dataset.rows), MEAN_ROWS),
  );
  return { estimates: lastOf(means, experiment), variances: lastOf(variances, experiment), usable };
}

/** The same with the doubt about the fits, by this world's share of the draws. */
export function* tryAndDraw(world: FittedWorld, route: Route, experiment: Experiment, worlds: number): Work<Answers> {
  const { estimates, variances, usable } = yield* spanning(0, 0.5, tryRoute(world, route, experiment));
  const some = evenlySpread(new Int32Array(usable), DRAW_ROWS);
  const seeds = Array.from({ length: route.steps.length && Math.ceil(DRAWS / worlds) }, (_, draw) =>
    deriveSeed(world.seed, "effect", draw),
  );
  const draws = yield* spanning(
    0.5,
    1,
    mapped(seeds, (seed) => lastOf(push(world, route, experiment, some, { seed }).means, experiment)),
  );
  return { estimates, variances: variances.map((own, at) => own + unbiased(draws.map((means) => means[at]))) };
}

export interface Pooled {
  estimate: number;
  variance: number;
  degrees: number;
}

/** Worlds differ in their draw of the hidden factors, and are combined by Rubin's (1987) rules. */
export function pooled(answers: readonly Answers[]): Pooled[] {
  return Array.from(answers[0].estimates, (_, at) => {
    const estimates = answers.map((own) => own.estimates[at]);
    const inside = mean(answers.map((own) => own.variances[at]));
    const between = (1 + 1 / answers.length) * unbiased(estimates);
    const degrees = between > 0 ? (answers.length - 1) * (1 + inside / between) ** 2 : Infinity;
    return { estimate: mean(estimates), variance: inside + between, degrees };
  });
}

/** The degrees of freedom of the route's tightest fit. */
export function degreesOf(world: FittedWorld, { steps }: Route): number {
  return steps
    .map(({ question }) => world.mechanism(question).family)
    .reduce(
      (least, { rows, groups, predictors }) => Math.min(least, rows.length - groups.count - predictors.length),
      world.dataset.rows,
    );
}
