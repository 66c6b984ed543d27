// The saved searches, as tables of numbers.

import { existsSync, readFileSync } from "node:fs";
import { quantile } from "@causeflow/numerics";
import type { Measures } from "@causeflow/stage";
import type { Encoded, Model, Ranges } from "@causeflow/verdict";
import { OUTCOMES, possibleUnder } from "@causeflow/verdict";
import type { Searched } from "./examples.js";
import type { WorldName } from "./worlds/index.js";
import { numberOf } from "./worlds/index.js";

/** A measure that fewer worlds than this have is left out. */
const LEAST_WORLDS = 12;
/** The share of a measure's values, at either end of those that are not 0, that lie beyond its range. */
const BEYOND_RANGE = 0.002;
/** Inputs are scaled to unit spread, but a nearly constant one is not blown up. */
const LEAST_SPREAD = 0.35;
const PAIRS_FOR_RANGES = 12;

/** One world in this many is kept out of the fit, to report on. */
const HELD_OUT = 20;

export const isHeldOut = (name: WorldName): boolean => numberOf(name) % HELD_OUT === 3;

export interface Example {
  pair: number;
  outcome: number;
  possible: boolean[];
}

export interface TrainingTable {
  encoded: Encoded;
  examples: Example[];
}

/** The tables as one round sees them. Its inputs are a way's `width`, and then the table's. */
export interface TrainingSet {
  width: number;
  centres: number[];
  spreads: number[];
  tables: (TrainingTable & { shared: Float32Array })[];
}

export function* searchesIn(folder: string, names: readonly WorldName[]): Generator<Searched> {
  for (const name of names) {
    const path = `${folder}/${name}.json`;
    const searched: Searched | undefined = existsSync(path) && JSON.parse(readFileSync(path, "utf8"));
    if (searched?.outcomes?.some(Boolean)) yield searched;
  }
}

function rangesOf(worlds: readonly Measures[][]): Ranges["table"] {
  const seen = new Map<string, { values: number[]; worlds: Set<number> }>();
  for (const [world, all] of worlds.entries()) {
    for (const [name, value] of all.flatMap(Object.entries).filter(([, value]) => value)) {
      const own = seen.get(name) ?? { values: [], worlds: new Set() };
      own.values.push(value);
      own.worlds.add(world);
      seen.set(name, own);
    }
  }
  const common = [...seen].filter(([, own]) => own.worlds.size >= LEAST_WORLDS).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(
    common.map(([name, { values }]) => {
      const sorted = Float64Array.from(values).sort();
      const [low, high] = [BEYOND_RANGE, 1 - BEYOND_RANGE].map((share) => Number(quantile(sorted, share).toFixed(2)));
      return [name, [Math.min(0, low), Math.max(0, high)]];
    }),
  );
}

/** Every measure that the stages gave, and its range. */
export function rangesIn(searches: readonly Searched[]): Ranges {
  const some = <Item>(items: readonly Item[]): Item[] =>
    items.filter((_, at) => at % Math.ceil(items.length / PAIRS_FOR_RANGES) === 0);
  return {
    table: rangesOf(searches.map(({ table }) => [table])),
    pair: rangesOf(searches.map(({ pairs }) => some(pairs).map(({ shared }) => shared))),
    way: rangesOf(searches.map(({ pairs }) => some(pairs).flatMap(({ sides }) => sides))),
    column: rangesOf(searches.map(({ columns }) => some(columns))),
  };
}

export function trainingTableOf(model: Model, searched: Searched): TrainingTable {
  const examples = searched.outcomes.flatMap((outcome, pair) =>
    outcome
      ? [{ pair, outcome: OUTCOMES.indexOf(outcome), possible: possibleUnder(searched.pairs[pair].allowed) }]
      : [],
  );
  return { encoded: model.encoding.encode(searched), examples };
}

/** The mean and the spread of each place, in rows that lie end to end. */
function scalesOf(all: readonly Float32Array[], width: number): [centre: number, spread: number][] {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  let count = 0;
  for (const rows of all) {
    for (let start = 0; start < rows.length; start += width, count++) {
      for (let at = 0; at < width; at++) {
        sums[at] += rows[start + at];
        squares[at] += rows[start + at] * rows[start + at];
      }
    }
  }
  return Array.from(sums, (sum, at) => [
    sum / count,
    Math.max(LEAST_SPREAD, Math.sqrt(squares[at] / count - (sum / count) ** 2) || 0),
  ]);
}

/** What the round after the model's last would see. It writes over the context that the tables had. */
export function nextRound(model: Model, all: readonly TrainingTable[]): TrainingSet {
  const tables = all.map((table) => ({
    ...table,
    shared: model.briefing.brief(table.encoded, model.deliberate(table.encoded).chances),
  }));
  const width = model.encoding.inputs.length;
  const scales = [
    ...scalesOf(
      tables.map(({ encoded }) => encoded.ways),
      width,
    ),
    ...scalesOf(
      tables.map(({ shared }) => shared),
      model.briefing.inputs.length,
    ),
  ];
  return { width, centres: scales.map(([centre]) => centre), spreads: scales.map(([, spread]) => spread), tables };
}
