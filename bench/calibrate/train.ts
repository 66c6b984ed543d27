// Fits one network by AdamW (Loshchilov and Hutter, 2019), on the product's own kernels.

import type { Random } from "@causeflow/numerics";
import { addProduct, countBelow, createRandom, crossProduct, Panel, withPanels } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Layer, StoredLayer } from "@causeflow/verdict";
import { activations, chancesIn, OUTPUTS, OUTPUTS_OF } from "@causeflow/verdict";
import type { TrainingSet } from "./training-set.js";
import { repeated } from "./worlds/draws.js";

const PAIRS_PER_BATCH = 256;
const RATE = 0.004;

export interface Recipe {
  hiddenUnits: number[];
  /** The examples that a network sees, for each world. */
  draws: number;
  decay: number;
  /** Of the noise on the inputs. The table's are the same for all its pairs, and would let a network learn tables by heart. */
  noise: { table: number; other: number };
}

const COMMON = { networks: 4, decay: 0.12, noise: { table: 0.5, other: 0.1 } };

/** The second round trusts the first's view of a table, so the first is an average too: a lone network's quirks would pass to all. */
export const ROUNDS: (Recipe & { networks: number })[] = [
  { ...COMMON, hiddenUnits: [22, 20], draws: 220 },
  { ...COMMON, hiddenUnits: [48, 40], draws: 520 },
];

/** A table is drawn in proportion to this power of its examples, so that wide ones do not drown the rest. */
const TABLE_WEIGHT = 0.5;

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

export function startingLayers(random: Random, inputs: number, hiddenUnits: readonly number[]): Layer[] {
  const sizes = [inputs, ...hiddenUnits, OUTPUTS];
  return sizes.slice(1).map((outputs, at) => ({
    outputs,
    weights: new Float32Array((sizes[at] + 1) * outputs).map(() => random.gaussian() / Math.sqrt(sizes[at])),
  }));
}

function batchDrawer(random: Random, { width, centres, spreads, tables }: TrainingSet, recipe: Recipe): () => Batch {
  let total = 0;
  const bounds = tables.map(({ examples }) => (total += examples.length ** TABLE_WEIGHT));
  const noise = new Float32Array(2 ** 16).map(random.gaussian);
  const size = centres.length;
  const rows = new Float32Array(2 * PAIRS_PER_BATCH * size);
  return () => {
    const batch: Batch = { input: Panel.allocate(2 * PAIRS_PER_BATCH, size + 1), outcomes: [], possible: [] };
    batch.input.column(size).fill(1);
    for (let row = 0; row < 2 * PAIRS_PER_BATCH; row += 2) {
      const { encoded, shared, examples } = tables[countBelow(bounds, total * random.unit())];
      const { pair, outcome, possible } = drawOne(random, examples);
      for (let side = 0; side < 2; side++) {
        rows.set(encoded.ways.subarray((2 * pair + side) * width, (2 * pair + side + 1) * width), (row + side) * size);
        rows.set(shared, (row + side) * size + width);
      }
      batch.outcomes.push(outcome);
      batch.possible.push(possible);
    }
    for (let at = 0; at < size; at++) {
      const column = batch.input.column(at);
      const start = random.below(noise.length - PAIRS_PER_BATCH);
      const blur = at < width ? recipe.noise.other : recipe.noise.table;
      const centre = centres[at];
      const scale = 1 / spreads[at];
      for (let row = 0; row < column.length; row++)
        column[row] = scale * (rows[row * size + at] - centre) + blur * noise[start + (row >> 1)];
    }
    return batch;
  };
}

export function trainNetwork(set: TrainingSet, recipe: Recipe, seed: number): Layer[] {
  const { decay, draws, hiddenUnits } = recipe;
  const steps = Math.ceil((draws * set.tables.length) / PAIRS_PER_BATCH);
  const random = createRandom(seed);
  const layers = startingLayers(random, set.centres.length, hiddenUnits);
  const moments = layers.map(({ weights }) => [0, 1].map(() => new Float32Array(weights.length)));
  const draw = batchDrawer(random, set, recipe);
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
            rate * ((first * means[place]) / (Math.sqrt(second * squares[place]) + 1e-7) + decay * weights[place]);
        }
      }
    });
  }
  return layers;
}

const LARGEST_BYTE = 127;

/** A layer as the product stores it, for inputs that are not yet centred and scaled. */
function storedLayer({ outputs, weights }: Layer, centres: readonly number[], spreads: readonly number[]): StoredLayer {
  const inputOf = (at: number): number => Math.floor(at / outputs);
  const scaled = weights.slice(0, -outputs).map((weight, at) => weight / (spreads[inputOf(at)] ?? 1));
  const largest = scaled.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  const unit = Number((largest / (LARGEST_BYTE - 1) ** 2).toPrecision(3));
  const bytes = Int8Array.from(scaled, (weight) => Math.sign(weight) * Math.round(Math.sqrt(Math.abs(weight) / unit)));
  const biases = [...weights.slice(-outputs)];
  for (const [at, byte] of bytes.entries())
    biases[at % outputs] -= (centres[inputOf(at)] ?? 0) * unit * byte * Math.abs(byte);
  return {
    unit,
    weights: Buffer.from(bytes.buffer).toString("base64"),
    biases: biases.map((bias) => Number(bias.toFixed(3))),
  };
}

export function storedNetwork([first, ...rest]: readonly Layer[], { centres, spreads }: TrainingSet): StoredLayer[] {
  return [storedLayer(first, centres, spreads), ...rest.map((layer) => storedLayer(layer, [], []))];
}
