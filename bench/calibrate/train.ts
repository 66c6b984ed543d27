// Fits one network by AdamW (Loshchilov and Hutter, 2019), on the product's own kernels.

import type { Random } from "@causeflow/numerics";
import { addProduct, countBelow, createRandom, crossProduct, Panel, withPanels } from "@causeflow/numerics";
import type { Layer, StoredModel } from "@causeflow/verdict";
import { activations, chancesIn, OUTPUTS, OUTPUTS_OF } from "@causeflow/verdict";
import type { TrainingSet } from "./training-set.js";
import { repeated } from "./worlds/draws.js";

const HIDDEN_UNITS = [48, 24];
const PAIRS_PER_BATCH = 128;
const RATE = 0.004;
const DECAY = 0.15;
/** The table's inputs are the same for all its examples, and would let a network learn tables by heart. */
const INPUT_NOISE = { table: 0.3, other: 0.1 };
/** A table is drawn in proportion to this power of its examples, so that wide ones do not drown the rest. */
const TABLE_WEIGHT = 0.6;

export interface Batch {
  input: Panel;
  outcomes: number[];
  possible: boolean[][];
}

/** The mean negative log-likelihood of a batch, and its gradient for each layer. */
export function lossAndGradients(
  layers: readonly Layer[],
  { input, outcomes, possible }: Batch,
): { loss: number; gradients: Float64Array[] } {
  const all = activations(layers, input);
  const outputs = all[layers.length].toColumns();
  let errors = Panel.filled(input.rows, OUTPUTS, 0);
  const columns = repeated(OUTPUTS, (at) => errors.column(at));
  let loss = 0;
  for (const [pair, truth] of outcomes.entries()) {
    const chances = chancesIn(outputs, pair, possible[pair]);
    loss -= Math.log(chances[truth]) / outcomes.length;
    for (const [outcome, places] of OUTPUTS_OF.entries()) {
      const error = (chances[outcome] - Number(outcome === truth)) / outcomes.length;
      for (const [way, place] of places.entries()) if (place !== undefined) columns[place][2 * pair + way] += error;
    }
  }
  const gradients: Float64Array[] = [];
  for (let at = layers.length - 1; at >= 0; at--) {
    gradients[at] = crossProduct(all[at], errors);
    if (at === 0) break;
    const [units, { weights, outputs: width }] = [all[at].columns - 1, layers[at]];
    const before = Panel.filled(input.rows, units, 0);
    addProduct(
      before,
      errors,
      new Float32Array(width * units).map((_, place) => weights[(place % units) * width + Math.floor(place / units)]),
    );
    for (let unit = 0; unit < units; unit++) {
      const [own, active] = [before.column(unit), all[at].column(unit)];
      for (let row = 0; row < own.length; row++) own[row] *= Math.sign(active[row]);
    }
    errors = before;
  }
  return { loss, gradients };
}

export function startingLayers(random: Random, inputs: number): Layer[] {
  const sizes = [inputs, ...HIDDEN_UNITS, OUTPUTS];
  return sizes.slice(1).map((outputs, at) => ({
    outputs,
    weights: new Float32Array((sizes[at] + 1) * outputs).map(() => random.gaussian() / Math.sqrt(sizes[at])),
  }));
}

function batchDrawer(random: Random, { inputs: names, tables }: TrainingSet): () => Batch {
  const width = names.length;
  let total = 0;
  const bounds = tables.map(({ outcomes }) => (total += outcomes.length ** TABLE_WEIGHT));
  const noise = new Float32Array(2 ** 16).map(random.gaussian);
  const sizes = names.map((name) => (name.startsWith("table:") ? INPUT_NOISE.table : INPUT_NOISE.other));
  const rows = new Float32Array(2 * PAIRS_PER_BATCH * width);
  return () => {
    const batch: Batch = { input: Panel.filled(2 * PAIRS_PER_BATCH, width + 1, 1), outcomes: [], possible: [] };
    for (let pair = 0; pair < PAIRS_PER_BATCH; pair++) {
      const { inputs, outcomes, possible } = tables[countBelow(bounds, total * random.unit())];
      const at = random.below(outcomes.length);
      rows.set(inputs.subarray(2 * width * at, 2 * width * (at + 1)), 2 * width * pair);
      batch.outcomes.push(outcomes[at]);
      batch.possible.push(possible[at]);
    }
    for (let at = 0; at < width; at++) {
      const [column, start, size] = [batch.input.column(at), random.below(noise.length - PAIRS_PER_BATCH), sizes[at]];
      for (let row = 0; row < column.length; row++)
        column[row] = rows[row * width + at] + size * noise[start + (row >> 1)];
    }
    return batch;
  };
}

export function trainNetwork(set: TrainingSet, seed: number, examples: number): Layer[] {
  const steps = Math.ceil(examples / PAIRS_PER_BATCH);
  const random = createRandom(seed);
  const layers = startingLayers(random, set.inputs.length);
  const moments = layers.map(({ weights }) => [0, 1].map(() => new Float32Array(weights.length)));
  const draw = batchDrawer(random, set);
  for (let step = 1; step <= steps; step++) {
    const rate = RATE * Math.min(step / 100, 1 - step / steps + 0.01);
    const [first, second] = [1 / (1 - 0.9 ** step), 1 / (1 - 0.995 ** step)];
    withPanels(() => {
      for (const [at, gradient] of lossAndGradients(layers, draw()).gradients.entries()) {
        const [{ weights }, [means, squares]] = [layers[at], moments[at]];
        for (let place = 0; place < weights.length; place++) {
          means[place] += 0.1 * (gradient[place] - means[place]);
          squares[place] += 0.005 * (gradient[place] * gradient[place] - squares[place]);
          weights[place] -=
            rate * ((first * means[place]) / (Math.sqrt(second * squares[place]) + 1e-7) + DECAY * weights[place]);
        }
      }
    });
  }
  return layers;
}

/** A network as the product stores it: on unscaled inputs, and in 16 bits. */
export function storedNetwork(
  [first, ...rest]: readonly Layer[],
  { centres, spreads }: TrainingSet,
): StoredModel["networks"][number] {
  const weights = first.weights.slice();
  for (let at = 0; at < centres.length * first.outputs; at++) {
    const input = Math.floor(at / first.outputs);
    weights[at] /= spreads[input];
    weights[centres.length * first.outputs + (at % first.outputs)] -= centres[input] * weights[at];
  }
  return [{ ...first, weights }, ...rest].map(({ outputs, weights: own }) => {
    const unit = Number((own.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 32_000).toPrecision(3));
    return {
      outputs,
      unit,
      weights: Buffer.from(Int16Array.from(own, (weight) => Math.round(weight / unit)).buffer).toString("base64"),
    };
  });
}
