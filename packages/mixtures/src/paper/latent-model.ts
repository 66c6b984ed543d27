// Hu, Chen, Partovi Nia, Chan and Geng, "Causal Inference and Mechanism Clustering of a Mixture of Additive Noise
// Models". The priors and starting values that the poster leaves out are those of its authors' code.
import { mean, type Random, standardize } from "@causeflow/numerics";
import { type Evaluation, minimize } from "./minimize.js";
import { computeTheta, NETWORK_SIZE, runNetwork } from "./network.js";
import { fitProcess, KERNEL_SIZE, type ProcessFit } from "./process.js";

export interface LatentModel {
  thetaOf(x: number, y: number): number;
  predict: ProcessFit["predict"];
}

const WEIGHT_PRECISION = 2;
/** Each log parameter has a standard normal prior, but the amplitude's is the sum of two: one for each kernel. */
const KERNEL_PRECISIONS = [0.5, 1, 1, 1];
/** The authors start at a noise variance of 10, from which an exact search shrinks theta to nothing. */
const FIRST_KERNEL = [0, -1, -1, 3];
/** Most fits converge sooner. */
const STEPS = 120;

/** Adds a zero-mean Gaussian prior on each parameter. */
function withPrior({ value, gradient }: Evaluation, parameters: Float64Array): Evaluation {
  const pulls = parameters.map((weight, at) => weight * (KERNEL_PRECISIONS[at - NETWORK_SIZE] ?? WEIGHT_PRECISION));
  return {
    value: pulls.reduce((sum, pull, at) => sum + (pull * parameters[at]) / 2, value),
    gradient: gradient.map((slope, at) => slope + pulls[at]),
  };
}

const halfSquare = (values: Float64Array): number => values.reduce((sum, value) => sum + value ** 2 / 2, 0);

/** The poster's objective, at the network's weights followed by the kernel's parameters. */
export function latentObjective(x: Float64Array, y: Float64Array, parameters: Float64Array): Evaluation {
  const { theta, backward } = runNetwork(parameters, x, y);
  const { value, thetaGradient, kernelGradient } = fitProcess(x, y, theta, parameters.subarray(NETWORK_SIZE));
  const gradient = new Float64Array(NETWORK_SIZE + KERNEL_SIZE);
  gradient.set(backward(thetaGradient.map((slope, row) => slope + theta[row])));
  gradient.set(kernelGradient, NETWORK_SIZE);
  return withPrior({ value: value + halfSquare(theta), gradient }, parameters);
}

/** A network that gives the first principal component, which for two standardized columns lies on a diagonal. */
function firstNetwork(x: Float64Array, y: Float64Array, random: Random): Float64Array {
  const sign = mean(x.map((cause, row) => cause * y[row])) < 0 ? -1 : 1;
  const component = standardize(x.map((cause, row) => cause + sign * y[row]));
  const objective = (weights: Float64Array): Evaluation => {
    const { theta, backward } = runNetwork(weights, x, y);
    const errors = theta.map((value, row) => value - component[row]);
    return withPrior({ value: halfSquare(errors), gradient: backward(errors) }, weights);
  };
  const drawn = new Float64Array(NETWORK_SIZE).map(() => random.gaussian() / Math.sqrt(WEIGHT_PRECISION));
  return minimize(objective, drawn, STEPS).point;
}

/** Fits standardized columns, in time cubic in the rows. */
export function fitLatentModel(x: Float64Array, y: Float64Array, random: Random): LatentModel {
  const start = Float64Array.of(...firstNetwork(x, y, random), ...FIRST_KERNEL);
  const { point } = minimize((parameters) => latentObjective(x, y, parameters), start, STEPS);
  const { predict } = fitProcess(x, y, runNetwork(point, x, y).theta, point.subarray(NETWORK_SIZE));
  return { thetaOf: (cause, effect) => computeTheta(point, cause, effect), predict };
}
