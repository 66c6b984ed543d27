import { InputError, parseOptions } from "@causeflow/core";
import { laggedName } from "@causeflow/graph";
import { createRandom } from "@causeflow/numerics";
import { DirectedGraph } from "graphology";
import { sampleDag } from "./dags.js";
import { sampleMixture } from "./mixtures.js";
import {
  DAG_MODELS,
  dagOptionsShape,
  MIXTURE_MODELS,
  type SimulateOptions,
  type SimulateSettings,
  simulateOptionsSchema,
} from "./options.js";
import { samplePair } from "./pairs.js";
import type { Sample } from "./sample.js";

export interface Simulation {
  /** `x` and `y` for a pair or a mixture; `x1`, `x2`... for a DAG. */
  columns: Record<string, Float64Array>;
  /** The whole table: `columns`, after a `date` for series and a `condition` for experiments. */
  data: Record<string, Float64Array | string[]>;
  /** The true graph, laid out as a result is: with lagged copies, and `factors`, `confounded` and `conditions`. */
  truth: DirectedGraph;
  /** For a mixture, each row's mechanism, from 0. */
  labels?: number[];
}

function isOneOf<Name extends string>(names: readonly Name[], name: string): name is Name {
  return names.some((candidate) => candidate === name);
}

function refuseIdleOptions(settings: SimulateSettings): void {
  const given = Object.entries(settings).flatMap(([option, value]) => (value === undefined ? [] : option));
  for (const option of given) {
    const owners = option in dagOptionsShape ? DAG_MODELS : option === "shares" && MIXTURE_MODELS;
    if (!owners || isOneOf<string>(owners, settings.model)) continue;
    const flag = `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    throw new InputError(
      `${flag} does not apply to model ${settings.model}. Drop it, or set --model to ${owners.join(", ")}.`,
    );
  }
}

function sample(settings: SimulateSettings): Sample {
  const { model, seed } = settings;
  const random = createRandom(seed);
  if (isOneOf(DAG_MODELS, model)) return sampleDag(random, model, settings);
  if (isOneOf(MIXTURE_MODELS, model)) return sampleMixture(random, model, settings);
  return samplePair(random, model, settings);
}

function truthOf(names: string[], { arrows, attributes = {} }: Pick<Sample, "arrows" | "attributes">): DirectedGraph {
  const truth = new DirectedGraph().replaceAttributes(attributes);
  for (const name of names) truth.addNode(name);
  for (const [column, effect, lag = 0] of arrows) {
    const cause = laggedName(column, lag);
    if (lag > 0) truth.mergeNode(cause, { column, lag });
    // Generated keys would differ from run to run.
    truth.addEdgeWithKey(`${cause}->${effect}`, cause, effect);
  }
  return truth;
}

/** Draws a model and data from it. The same options give the same numbers. */
export function simulate(options: SimulateOptions = {}): Simulation {
  const settings = parseOptions(simulateOptionsSchema, options);
  refuseIdleOptions(settings);
  const { columns, dates, conditions, labels, ...structure } = sample(settings);
  const data = { ...(dates && { date: dates }), ...(conditions && { condition: conditions }), ...columns };
  return { columns, data, truth: truthOf(Object.keys(columns), structure), ...(labels && { labels }) };
}
