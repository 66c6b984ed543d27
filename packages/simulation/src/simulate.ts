import { InputError, parseOptions } from "@causeflow/core";
import { createRandom } from "@causeflow/numerics";
import { DirectedGraph } from "graphology";
import { sampleDag } from "./dags.js";
import { sampleMixture } from "./mixtures.js";
import {
  DAG_MODELS,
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
  /** The true graph, with a node for each column. */
  truth: DirectedGraph;
  /** For a mixture, each row's mechanism, from 0. */
  labels?: number[];
}

function isOneOf<Name extends string>(names: readonly Name[], name: string): name is Name {
  return names.some((candidate) => candidate === name);
}

function refuseIdleOptions(settings: SimulateSettings): void {
  const owners = { variables: DAG_MODELS, edges: DAG_MODELS, shares: MIXTURE_MODELS };
  for (const option of ["variables", "edges", "shares"] as const) {
    if (settings[option] === undefined || isOneOf(owners[option], settings.model)) continue;
    throw new InputError(
      `--${option} does not apply to model ${settings.model}. Drop it, or set --model to ${owners[option].join(", ")}.`,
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

/** Draws a model and data from it. The same options give the same numbers. */
export function simulate(options: SimulateOptions = {}): Simulation {
  const settings = parseOptions(simulateOptionsSchema, options);
  refuseIdleOptions(settings);
  const { arrows, ...data } = sample(settings);
  const truth = new DirectedGraph();
  for (const name of Object.keys(data.columns)) truth.addNode(name);
  // Generated keys would differ from run to run.
  for (const [cause, effect] of arrows) truth.addEdgeWithKey(`${cause}->${effect}`, cause, effect);
  return { ...data, truth };
}
