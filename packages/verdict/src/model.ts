import { decodeBase64, mean, Panel, withPanels } from "@causeflow/numerics";
import { chunks } from "@causeflow/stage";
import type { Case } from "./cases.js";
import type { Layer } from "./network.js";
import { activations, chancesIn } from "./network.js";
import type { Allowed, Chances } from "./outcomes.js";
import { OUTCOMES, possibleUnder } from "./outcomes.js";

/** The fitted model, as `npm run calibrate` writes it. */
export interface StoredModel {
  /** Each input's group and name, as "group:name", and the range that it had in the fit. */
  inputs: string[];
  lows: number[];
  highs: number[];
  /** Each layer's weights are 16-bit whole numbers in base 64, times its `unit`. */
  networks: { outputs: number; unit: number; weights: string }[][];
}

const PAIRS_PER_BATCH = 128;

/** An average of a few networks. Where a table is like none of the worlds, they disagree, and none is sure. */
export class Model {
  readonly inputs: readonly string[];
  private readonly places: (readonly [group: string, name: string])[];
  private readonly networks: Layer[][];

  constructor(private readonly stored: StoredModel) {
    this.inputs = stored.inputs;
    this.places = stored.inputs.map((input) => input.split(":") as [string, string]);
    this.networks = stored.networks.map((layers) =>
      layers.map(({ outputs, unit, weights }) => ({
        outputs,
        weights: new Float32Array(new Int16Array(decodeBase64(weights).buffer)).map((weight) => weight * unit),
      })),
    );
  }

  /** A case's inputs, one way round and then the other. Beyond the range of the fit they level off. */
  encode({ ways }: Pick<Case, "ways">): Float32Array {
    const { places, stored } = this;
    const values = new Float32Array(2 * places.length);
    for (const [side, groups] of ways.entries()) {
      for (let at = 0; at < places.length; at++) {
        const value = groups[places[at][0]][places[at][1]] || 0;
        values[side * places.length + at] = Math.min(stored.highs[at], Math.max(stored.lows[at], value));
      }
    }
    return values;
  }

  chancesOf(questions: readonly { inputs: Float32Array; allowed: Allowed }[]): Chances[] {
    const width = this.inputs.length;
    return chunks(questions, PAIRS_PER_BATCH).flatMap((batch) =>
      withPanels(() => {
        const input = Panel.filled(2 * batch.length, width + 1, 1);
        for (let at = 0; at < width; at++) {
          const column = input.column(at);
          for (let row = 0; row < column.length; row++) column[row] = batch[row >> 1].inputs[(row & 1) * width + at];
        }
        const outputs = this.networks.map((layers) => activations(layers, input)[layers.length].toColumns());
        return batch.map(({ allowed }, pair) => {
          const each = outputs.map((own) => chancesIn(own, pair, possibleUnder(allowed)));
          return Object.fromEntries(
            OUTCOMES.map((outcome, at) => [outcome, mean(each.map((own) => own[at]))]),
          ) as Chances;
        });
      }),
    );
  }
}
