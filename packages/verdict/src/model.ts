import { decodeBase64, Panel, withPanels } from "@causeflow/numerics";
import { chunks } from "@causeflow/stage";
import { asProposed, Briefing } from "./briefing.js";
import type { Dossier } from "./cases.js";
import { type Encoded, Encoding, type Ranges } from "./encoding.js";
import type { Layer } from "./network.js";
import { activations, chancesIn } from "./network.js";
import type { Allowed, Chances } from "./outcomes.js";
import { NO_CHANCES, OUTCOMES, possibleUnder } from "./outcomes.js";

/** Each weight is a signed byte, in base 64, times its own size and `unit`. */
export interface StoredLayer {
  unit: number;
  weights: string;
  biases: number[];
}

/** The fitted model, as `npm run calibrate` writes it. */
export interface StoredModel {
  ranges: Ranges;
  /** Each round's networks. Their inputs are a way's, and then the table's. */
  rounds: StoredLayer[][][];
}

/** A pair, one way round and then the other. */
export interface Question {
  ways: Float32Array;
  allowed: Allowed;
}

/** A round's answers, and what it was asked. */
export interface Round {
  table: Float32Array;
  questions: Question[];
  chances: Chances[];
}

const PAIRS_PER_BATCH = 128;

function writeWeights(out: Float32Array, bytes: Int8Array, unit: number): void {
  for (let at = 0; at < bytes.length; at++) out[at] = unit * bytes[at] * Math.abs(bytes[at]);
}

function layerOf({ unit, weights, biases }: StoredLayer): Layer {
  const bytes = new Int8Array(decodeBase64(weights).buffer);
  const all = new Float32Array(bytes.length + biases.length);
  writeWeights(all, bytes, unit);
  all.set(biases, bytes.length);
  return { outputs: biases.length, weights: all };
}

/**
 * Rounds of estimates, each of which sees those of the round before. A round is an average of a few networks: where a
 * table is like none of the worlds they disagree, and none is sure.
 */
export class Model {
  readonly encoding: Encoding;
  readonly briefing: Briefing;
  private readonly rounds: Layer[][][];

  constructor({ ranges, rounds }: StoredModel) {
    this.encoding = new Encoding(ranges);
    this.briefing = new Briefing(this.encoding);
    this.rounds = rounds.map((networks) => networks.map((layers) => layers.map(layerOf)));
  }

  /** The last round. */
  judge(dossier: Dossier): Round {
    return this.deliberate(this.encoding.encode(dossier));
  }

  deliberate(encoded: Encoded): Round {
    const size = 2 * this.encoding.inputs.length;
    const questions = encoded.pairs.map(({ allowed }, at) => ({
      ways: encoded.ways.subarray(at * size, (at + 1) * size),
      allowed,
    }));
    let last: Round = { table: encoded.table, questions, chances: asProposed(encoded) };
    for (const round of this.rounds.keys()) {
      const table = this.briefing.brief(encoded, last.chances);
      last = { table, questions, chances: this.answer(table, questions, round) };
    }
    return last;
  }

  answer(table: Float32Array, questions: readonly Question[], round = this.rounds.length - 1): Chances[] {
    const width = this.encoding.inputs.length;
    const networks = this.rounds[round].map((layers) => given(layers, table));
    return chunks(questions, PAIRS_PER_BATCH).flatMap((batch) =>
      withPanels(() => {
        const input = Panel.filled(2 * batch.length, width + 1, 1);
        for (const [pair, { ways }] of batch.entries())
          for (const way of [0, 1]) input.setRow(2 * pair + way, ways.subarray(way * width, (way + 1) * width));
        const outputs = networks.map((layers) => activations(layers, input)[layers.length].toColumns());
        return batch.map(({ allowed }, pair) => {
          const [possible, chances] = [possibleUnder(allowed), { ...NO_CHANCES }];
          for (const own of outputs) {
            const each = chancesIn(own, pair, possible);
            for (let at = 0; at < each.length; at++) chances[OUTCOMES[at]] += each[at] / outputs.length;
          }
          return chances;
        });
      }),
    );
  }
}

/** The network with its last inputs, which are the same for all pairs, taken into its biases. */
function given([{ outputs, weights }, ...rest]: readonly Layer[], table: Float32Array): Layer[] {
  const start = weights.length - outputs * (table.length + 1);
  const own = weights.slice(0, start + outputs);
  for (let unit = 0; unit < outputs; unit++) {
    let bias = weights[weights.length - outputs + unit];
    for (let at = 0; at < table.length; at++) bias += table[at] * weights[start + at * outputs + unit];
    own[start + unit] = bias;
  }
  return [{ outputs, weights: own }, ...rest];
}
