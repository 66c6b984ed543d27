// The saved searches, as one table of numbers.

import { existsSync, readFileSync } from "node:fs";
import { quantile } from "@causeflow/numerics";
import type { StoredModel } from "@causeflow/verdict";
import { Model, OUTCOMES, possibleUnder } from "@causeflow/verdict";
import type { Searched } from "./examples.js";
import { waysOf } from "./examples.js";

/** An input that fewer examples than this have is left out. */
const LEAST_EXAMPLES = 40;
/** The share of an input's values, at either end of those that are not 0, that lie beyond its range. */
const BEYOND_RANGE = 0.002;
/** Inputs are scaled to unit spread, but a nearly constant one is not blown up. */
const LEAST_SPREAD = 0.35;
const SAMPLED_WORLDS = 2500;

export interface TrainingTable {
  index: number;
  /** For each example, its inputs one way round and then the other. */
  inputs: Float32Array;
  outcomes: number[];
  possible: boolean[][];
}

export interface TrainingSet extends Omit<StoredModel, "networks"> {
  centres: number[];
  spreads: number[];
  tables: TrainingTable[];
}

export function* searchesIn(folder: string, indices: readonly number[]): Generator<Searched> {
  for (const index of indices) {
    const path = `${folder}/${index}.json`;
    const searched: Searched | undefined = existsSync(path) && JSON.parse(readFileSync(path, "utf8"));
    if (searched?.examples?.length) yield searched;
  }
}

/** Every input that the stages gave, and its range. */
function rangesIn(searches: Iterable<Searched>): Omit<StoredModel, "networks"> {
  const seen = new Map<string, number[]>();
  for (const { table, examples } of searches) {
    const step = Math.ceil(examples.length / 12);
    for (const groups of examples.filter((_, at) => at % step === 0).flatMap((example) => waysOf(example, table))) {
      for (const [group, measures] of Object.entries(groups)) {
        for (const [name, value] of Object.entries(measures)) {
          if (value && !seen.get(`${group}:${name}`)?.push(value)) seen.set(`${group}:${name}`, [value]);
        }
      }
    }
  }
  const inputs = [...seen.keys()].filter((input) => (seen.get(input)?.length ?? 0) >= LEAST_EXAMPLES).sort();
  const sorted = inputs.map((input) => Float64Array.from(seen.get(input) ?? []).sort());
  const [lows, highs] = [Math.min, Math.max].map((pick, end) =>
    sorted.map((values) => Number(pick(0, quantile(values, Math.abs(end - BEYOND_RANGE))).toFixed(2))),
  );
  return { inputs, lows, highs };
}

export function trainingSetIn(folder: string, indices: readonly number[]): TrainingSet {
  const step = Math.ceil(indices.length / SAMPLED_WORLDS);
  const ranges = rangesIn(
    searchesIn(
      folder,
      indices.filter((_, at) => at % step === 0),
    ),
  );
  const encoder = new Model({ ...ranges, networks: [] });
  const width = ranges.inputs.length;
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  let count = 0;
  const tables = Array.from(searchesIn(folder, indices), ({ index, table, examples }): TrainingTable => {
    const inputs = new Float32Array(2 * width * examples.length);
    for (const [at, example] of examples.entries())
      inputs.set(encoder.encode({ ways: waysOf(example, table) }), 2 * width * at);
    for (let at = 0; at < inputs.length; at++) {
      sums[at % width] += inputs[at];
      squares[at % width] += inputs[at] ** 2;
    }
    count += 2 * examples.length;
    return {
      index,
      inputs,
      outcomes: examples.map(({ outcome }) => OUTCOMES.indexOf(outcome)),
      possible: examples.map(({ allowed }) => possibleUnder(allowed)),
    };
  });
  const centres = Array.from(sums, (sum) => sum / count);
  const spreads = centres.map((centre, at) =>
    Math.max(LEAST_SPREAD, Math.sqrt(squares[at] / count - centre ** 2) || 0),
  );
  for (const { inputs } of tables)
    for (let at = 0; at < inputs.length; at++) inputs[at] = (inputs[at] - centres[at % width]) / spreads[at % width];
  return { ...ranges, centres, spreads, tables };
}
