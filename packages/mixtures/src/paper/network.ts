// theta = a network of (cause, effect), with one layer of logistic units.
// Each unit has four weights in a row: on the cause, on the effect, its bias, and on its output. The output's bias follows.
import { logistic } from "@causeflow/core";

const UNITS = 20;
const OUTPUT_BIAS = 4 * UNITS;
export const NETWORK_SIZE = OUTPUT_BIAS + 1;

export interface NetworkPass {
  theta: Float64Array;
  /** Turns a gradient in theta into one in the weights. */
  backward(thetaGradient: Float64Array): Float64Array;
}

export function computeTheta(
  weights: Float64Array,
  x: number,
  y: number,
  activations?: Float64Array,
  offset = 0,
): number {
  let theta = weights[OUTPUT_BIAS];
  for (let unit = 0, at = 0; unit < UNITS; unit++, at += 4) {
    const activation = logistic(weights[at] * x + weights[at + 1] * y + weights[at + 2]);
    if (activations) activations[offset + unit] = activation;
    theta += weights[at + 3] * activation;
  }
  return theta;
}

export function runNetwork(weights: Float64Array, x: Float64Array, y: Float64Array): NetworkPass {
  const activations = new Float64Array(UNITS * x.length);
  return {
    theta: x.map((cause, row) => computeTheta(weights, cause, y[row], activations, UNITS * row)),
    backward(thetaGradient) {
      const gradient = new Float64Array(NETWORK_SIZE);
      for (let row = 0; row < x.length; row++) {
        gradient[OUTPUT_BIAS] += thetaGradient[row];
        for (let unit = 0, at = 0; unit < UNITS; unit++, at += 4) {
          const activation = activations[UNITS * row + unit];
          const inner = thetaGradient[row] * weights[at + 3] * activation * (1 - activation);
          gradient[at] += inner * x[row];
          gradient[at + 1] += inner * y[row];
          gradient[at + 2] += inner;
          gradient[at + 3] += thetaGradient[row] * activation;
        }
      }
      return gradient;
    },
  };
}
