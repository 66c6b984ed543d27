// An effect along one route, and how far the sampling of the data could have moved it.
import { createRandom, deriveSeed, mean, variance } from "@causeflow/numerics";
import { marginOf } from "@causeflow/regression";
import { evenlySpread } from "./family.js";
import type { FittedWorld } from "./fitted-world.js";
import { type Experiment, push } from "./push.js";
import type { Route } from "./route.js";

/** The rows that a mean is taken over. Its interval counts their sampling error. */
const MEAN_ROWS = 10_000;
/** Draws of the coefficients, which give the interval's width to about 5%, and the rows on which each is tried. */
const DRAWS = 200;
const DRAW_ROWS = 100;

export interface Interval {
  estimate: number;
  low: number;
  high: number;
}

/** An effect along one route. `intervals` costs far more than the estimates. */
export interface Trial {
  estimates: Float64Array;
  intervals(): Interval[];
}

/** Several worlds differ in their draw of the hidden factors, and are combined by Rubin's (1987) rules. */
export function tryRoute(worlds: readonly FittedWorld[], route: Route, experiment: Experiment): Trial {
  const rows = evenlySpread(
    new Int32Array(worlds[0].dataset.rows).map((_, row) => row),
    MEAN_ROWS,
  );
  const points = worlds.map((world) => push(world, route, experiment, rows));
  const estimates = points[0].means.map((_, at) => mean(points.map(({ means }) => means[at])));
  const unbiased = (values: number[]): number =>
    values.length > 1 ? (variance(values) * values.length) / (values.length - 1) : 0;
  return {
    estimates,
    intervals() {
      const draws = worlds.map((world, at) => {
        const some = evenlySpread(Int32Array.from(points[at].usable), DRAW_ROWS);
        const random = createRandom(deriveSeed(world.seed, "effect"));
        const count = route.steps.length > 0 ? Math.ceil(DRAWS / worlds.length) : 0;
        return Array.from({ length: count }, () => push(world, route, experiment, some, random).means);
      });
      const sizes = route.steps.map(({ question }) => worlds[0].mechanism(question).family);
      const spare = sizes.reduce(
        (least, { rows: own, groups, predictors }) => Math.min(least, own.length - groups.count - predictors.length),
        rows.length,
      );
      return Array.from(estimates, (estimate, at) => {
        const within = mean(
          points.map(({ variances }, world) => variances[at] + unbiased(draws[world].map((means) => means[at]))),
        );
        const between = (1 + 1 / worlds.length) * unbiased(points.map(({ means }) => means[at]));
        const degrees = between > 0 ? Math.min(spare, (worlds.length - 1) * (1 + within / between) ** 2) : spare;
        const margin = marginOf(within + between, degrees);
        return { estimate, low: estimate - margin, high: estimate + margin };
      });
    },
  };
}
