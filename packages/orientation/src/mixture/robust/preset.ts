import { type Random, sortOrder } from "@causeflow/numerics";
import { spacingEntropy } from "../../pair/entropy.js";
import type { Clustering } from "../clustering.js";
import type { Axis } from "../points.js";
import type { Problem } from "./em.js";
import { explain, type Mixture } from "./model.js";
import { chooseMixture } from "./search.js";
import { createDesign, createSpline, evaluate, type Spline } from "./spline.js";

export function createProblem(cause: Axis, effect: Axis): Problem {
  const order = sortOrder(cause.values.subarray(0, effect.untied.length));
  const [x, y] = [cause.values, effect.untied].map((values) => Float64Array.from(order, (row) => values[row]));
  const spline = createSpline(x);
  return { x, y, spline, design: createDesign(spline, x) };
}

/** Each row goes to its likeliest mechanism, or to the nearest curve if none could have made it. */
export function clusterByMixture(cause: Axis, effect: Axis, spline: Spline, mixture: Mixture): Clustering {
  const { memberships, residuals } = explain(mixture, createDesign(spline, cause.values), effect.values);
  const labels = Array.from(cause.values, (_, row) =>
    memberships.reduce((best, membership, k) => {
      const lead = membership[row] - memberships[best][row];
      const wins = Math.abs(lead) > 1e-6 ? lead > 0 : Math.abs(residuals[k][row]) < Math.abs(residuals[best][row]);
      return wins ? k : best;
    }, 0),
  );
  return {
    labels,
    probabilities: labels.map((label, row) => memberships[label][row]),
    curvesAt: (causes) => mixture.curves.map((curve) => evaluate(createDesign(spline, causes), curve.coefficients)),
  };
}

/** Nats a row to describe the cause, and then the effect by the best mixture. */
export function scoreByMixture(cause: Axis, effect: Axis, random: Random): number {
  const problem = createProblem(cause, effect);
  return spacingEntropy(cause.untied) - chooseMixture(problem, random).evidence / problem.y.length;
}
