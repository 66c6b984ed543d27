import { type Random, sortOrder, spacingEntropy } from "@causeflow/numerics";
import type { Clustering } from "../clustering.js";
import type { Axis } from "../points.js";
import { explain, type Problem } from "./model.js";
import { type CountRule, chooseMixture, fitMixture } from "./search.js";
import { createDesign, createSpline, evaluate } from "./spline.js";

/** On few rows, two Gaussian mechanisms mimic one with flat noise by up to about this head start. */
const FOR_CLUSTERS: CountRule = { lookAhead: 3, headStart: 5 };
/** A direction needs a good fit, not the right count. */
const FOR_DIRECTION: CountRule = { lookAhead: 1, headStart: 0 };

function createProblem(cause: Axis, effect: Axis): Problem {
  const order = sortOrder(cause.blurred);
  const [x, y] = [cause.blurred, effect.untied].map((values) => Float64Array.from(order, (row) => values[row]));
  const spline = createSpline(x);
  return { x, y, spline, design: createDesign(spline, x) };
}

export function countMechanisms(cause: Axis, effect: Axis, random: Random): number {
  return chooseMixture(createProblem(cause, effect), FOR_CLUSTERS, random).mixture.shares.length;
}

/** Each row goes to its likeliest mechanism, or to the nearest curve if none could have made it. */
export function clusterByMixture(cause: Axis, effect: Axis, count: number | undefined, random: Random): Clustering {
  const problem = createProblem(cause, effect);
  const { spline } = problem;
  const { mixture } = count ? fitMixture(problem, count, random) : chooseMixture(problem, FOR_CLUSTERS, random);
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
    curvesAt: (causes) => mixture.family.curves.map((curve) => evaluate(createDesign(spline, causes), curve)),
  };
}

/** Nats a row to describe the cause, and then the effect by the best mixture. */
export function scoreByMixture(cause: Axis, effect: Axis, random: Random): number {
  const problem = createProblem(cause, effect);
  return spacingEntropy(cause.untied) - chooseMixture(problem, FOR_DIRECTION, random).evidence / problem.y.length;
}
