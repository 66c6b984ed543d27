// A small multilayer perceptron on panels, with an example in each row.
import { sum } from "@causeflow/core";
import { addProduct, kink, Panel } from "@causeflow/numerics";
import { OUTPUTS_OF } from "./outcomes.js";

/** Row-major, with a row for each input and then one for the biases. */
export interface Layer {
  outputs: number;
  weights: Float32Array;
}

/** The input, and what each layer makes of it. All but the last end in a column of ones, as `input` must. */
export function activations(layers: readonly Layer[], input: Panel): Panel[] {
  const all = [input];
  for (const [at, { outputs, weights }] of layers.entries()) {
    const isHidden = at < layers.length - 1;
    const next = Panel.filled(input.rows, outputs + Number(isHidden), 0);
    addProduct(next.slice(0, outputs), all[at], weights);
    if (isHidden) kink(next, next, 0);
    next.slice(outputs).fill(1);
    all.push(next);
  }
  return all;
}

/** The chances of the outcomes for the pair whose two ways round are rows `2 * pair` and `2 * pair + 1`. */
export function chancesIn(outputs: readonly Float32Array[], pair: number, possible: readonly boolean[]): number[] {
  const logits = OUTPUTS_OF.map(([asItIs, reversed], outcome) => {
    if (!possible[outcome]) return Number.NEGATIVE_INFINITY;
    return (
      (asItIs === undefined ? 0 : outputs[asItIs][2 * pair]) +
      (reversed === undefined ? 0 : outputs[reversed][2 * pair + 1])
    );
  });
  const most = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - most));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}
