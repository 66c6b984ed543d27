// A dossier as numbers. Each pair is laid out twice, once with each end as the cause.

import type { Measures } from "@causeflow/stage";
import type { Dossier } from "./cases.js";
import { AROUND_WIDTH } from "./context.js";

/** For each measure that the model knows, the range that it had in the fit. Beyond that it levels off. */
export type Ranges = Record<"table" | "pair" | "way" | "column", Record<string, [low: number, high: number]>>;

export interface Encoded extends Pick<Dossier, "pairs"> {
  table: Float32Array;
  columns: Float32Array[];
  /** For each pair, one way round and then the other. */
  ways: Float32Array;
}

const KNOWN = ["given", "oneWay", "barred"];

function encoderOf(ranges: Ranges["table"]): (measures: Measures) => Float32Array {
  const known = new Map(Object.entries(ranges).map(([name, [low, high]], at) => [name, { at, low, high }]));
  return (measures) => {
    const values = new Float32Array(known.size);
    for (const name in measures) {
      const own = known.get(name);
      if (own) values[own.at] = Math.min(own.high, Math.max(own.low, measures[name] || 0));
    }
    return values;
  };
}

export class Encoding {
  /** What each place of a way holds, as "group:name". The last are left for the pair's context. */
  readonly inputs: string[];
  private readonly encoders: Record<keyof Ranges, (measures: Measures) => Float32Array>;

  constructor(readonly ranges: Ranges) {
    const [pair, way, column] = [ranges.pair, ranges.way, ranges.column].map(Object.keys);
    const around = Array.from({ length: AROUND_WIDTH }, (_, at) => `${at}`);
    this.inputs = Object.entries({
      known: KNOWN,
      pair,
      way,
      rival: way,
      cause: column,
      effect: column,
      around,
    }).flatMap(([group, names]) => names.map((name) => `${group}:${name}`));
    this.encoders = {
      table: encoderOf(ranges.table),
      pair: encoderOf(ranges.pair),
      way: encoderOf(ranges.way),
      column: encoderOf(ranges.column),
    };
  }

  encode({ table, columns: all, pairs }: Dossier): Encoded {
    const { encoders } = this;
    const width = this.inputs.length;
    const columns = all.map(encoders.column);
    const ways = new Float32Array(2 * width * pairs.length);
    for (const [at, { ends, shared, sides, allowed }] of pairs.entries()) {
      const [pair, own] = [encoders.pair(shared), sides.map(encoders.way)];
      for (const [side, isAllowed] of [allowed.forward, allowed.backward].entries()) {
        const known = [!allowed.unlinked, allowed.forward !== allowed.backward, !isAllowed].map(Number);
        let place = (2 * at + side) * width;
        for (const part of [known, pair, own[side], own[1 - side], columns[ends[side]], columns[ends[1 - side]]]) {
          ways.set(part, place);
          place += part.length;
        }
      }
    }
    return { table: encoders.table(table), columns, ways, pairs };
  }
}
