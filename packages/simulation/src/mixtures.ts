// The mixtures of Hu et al., "Causal Inference and Mechanism Clustering of a Mixture of Additive Noise Models".
import { sum } from "@causeflow/core";
import { type Random, standardize } from "@causeflow/numerics";
import { drawNoise } from "./draws.js";
import type { MixtureModel, SimulateSettings } from "./options.js";
import type { Sample } from "./sample.js";

const CURVES: Record<MixtureModel, (x: number, theta: number) => number> = {
  "mixture-f1": (x, theta) => 1 / (1.5 + theta * x ** 2),
  "mixture-f2": (x, theta) => 2 * x ** (theta - 0.25),
  "mixture-f3": (x, theta) => Math.exp(-theta * x),
  "mixture-f4": (x, theta) => Math.tanh(theta * x),
};

/** The poster gives no ranges: the first two are from its authors' code, and the last two are ours. */
const THETA_RANGES = [
  [1, 1.1],
  [3, 3.1],
  [0.5, 0.6],
  [2, 2.1],
];

/** The noise's standard deviation at alpha = 1, between the poster's alternatives of 0.01 and 0.1. */
const SIGMA = 0.05;

/** Labels in random order, in numbers as close to `shares` as whole rows allow. */
function drawLabels(random: Random, shares: number[], rows: number): number[] {
  const total = sum(shares);
  const labels = new Array<number>(rows);
  let covered = 0;
  shares.forEach((share, label) => {
    labels.fill(label, Math.round(rows * covered));
    covered += share / total;
  });
  return random.shuffled(labels);
}

/** y = f(x; theta of the row's mechanism) + noise, with x uniform on (0, 1). */
export function sampleMixture(random: Random, model: MixtureModel, settings: SimulateSettings): Sample {
  const { rows, alpha, noise = "gaussian", shares = [1, 1] } = settings;
  const thetas = THETA_RANGES.map(([low, high]) => random.between(low, high));
  const labels = drawLabels(random, shares, rows);
  const x = new Float64Array(rows).map(random.unit);
  const y = standardize(drawNoise(random, noise, rows)).map(
    (z, row) => CURVES[model](x[row], thetas[labels[row]]) + alpha * SIGMA * z,
  );
  return { columns: { x, y }, arrows: [["x", "y"]], labels };
}
