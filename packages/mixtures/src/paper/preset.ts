// The poster's two algorithms.
import { hsic } from "@causeflow/independence";
import { mean, type Random, standardize, variance } from "@causeflow/numerics";
import { kmeans } from "ml-kmeans";
import type { Clustering } from "../clustering.js";
import type { Axis } from "../points.js";
import { fitLatentModel } from "./latent-model.js";

/** The fit is cubic in the rows, so it takes this many; its network then gives theta for the rest. */
export const PAPER_ROWS = 200;
/** k-means on a line has few local optima. */
const KMEANS_STARTS = 10;
/** Enough rows to place the centres. */
const KMEANS_ROWS = 2000;

interface Latents {
  /** Of every row, standardized. */
  theta: Float64Array;
  effectAt(cause: number, theta: number): number;
}

function momentsOf(values: Float64Array): [center: number, unit: number] {
  return [mean(values), Math.sqrt(variance(values)) || 1];
}

function fitLatents(cause: Axis, effect: Axis, random: Random): Latents {
  const [x, y] = [cause, effect].map((axis) => axis.values.subarray(0, PAPER_ROWS));
  const [[xCenter, xUnit], [yCenter, yUnit]] = [x, y].map(momentsOf);
  const { thetaOf, predict } = fitLatentModel(standardize(x), standardize(y), random);
  const theta = cause.values.map((value, row) =>
    thetaOf((value - xCenter) / xUnit, (effect.values[row] - yCenter) / yUnit),
  );
  const [thetaCenter, thetaUnit] = momentsOf(theta);
  return {
    theta: standardize(theta),
    effectAt: (value, level) => yCenter + yUnit * predict((value - xCenter) / xUnit, thetaCenter + thetaUnit * level),
  };
}

function nearest(centers: number[], value: number): number {
  return centers.reduce(
    (best, center, at) => (Math.abs(center - value) < Math.abs(centers[best] - value) ? at : best),
    0,
  );
}

function placeCenters(theta: Float64Array, count: number, random: Random): number[] {
  const points = Array.from(theta, (value) => [value]);
  const distinct = [...new Set(theta)];
  if (distinct.length <= count) return distinct;
  const attempts = Array.from({ length: KMEANS_STARTS }, () => {
    const { centroids, clusters } = kmeans(points, count, { seed: 1 + random.below(2 ** 30) });
    const centers = centroids.flat();
    return { centers, error: mean(theta.map((value, row) => (value - centers[clusters[row]]) ** 2)) };
  });
  return attempts.reduce((best, attempt) => (attempt.error < best.error ? attempt : best)).centers;
}

export function clusterByTheta(cause: Axis, effect: Axis, count: number, random: Random): Clustering {
  const { theta, effectAt } = fitLatents(cause, effect, random);
  const centers = placeCenters(theta.subarray(0, KMEANS_ROWS), count, random);
  return {
    labels: Array.from(theta, (value) => nearest(centers, value)),
    curvesAt: (causes) => centers.map((center) => causes.map((value) => effectAt(value, center))),
  };
}

/** The log of the normalized HSIC between the cause and theta. */
export function scoreByTheta(cause: Axis, effect: Axis, random: Random): number {
  const { theta } = fitLatents(cause, effect, random);
  return Math.log(hsic(cause.values.subarray(0, PAPER_ROWS), theta.subarray(0, PAPER_ROWS)).normalized + 1e-12);
}
