import { InputError } from "@causeflow/core";
import { createRandom, deriveSeed, type Random, standardize } from "@causeflow/numerics";
import { drawNoise, drawOne } from "./draws.js";
import { arrowsOf, type Equation, solve } from "./equations.js";
import { addKnockOuts } from "./experiments.js";
import { addConfounders, addFactors, describeFactor } from "./hidden.js";
import { addInstruments } from "./instruments.js";
import { addFeedback, addLeads } from "./loops.js";
import { MECHANISMS } from "./mechanisms.js";
import { type DagModel, NOISE_LAWS, type NoiseLaw, type SimulateSettings } from "./options.js";
import { record } from "./readouts.js";
import type { Sample } from "./sample.js";

const DEFAULT_VARIABLES = 10;
/** 800 MB of doubles. */
const MAX_CELLS = 100_000_000;

function noiseLaws(model: DagModel, chosen: NoiseLaw | undefined): NoiseLaw[] {
  const allowed = NOISE_LAWS.filter((law) => (law === "gaussian" ? model !== "dag-lingam" : model !== "dag-gaussian"));
  if (chosen === undefined) return allowed;
  if (allowed.includes(chosen)) return [chosen];
  throw new InputError(`Model ${model} cannot have ${chosen} noise. Set --noise to ${allowed.join(", ")}.`);
}

/** Each variable's parents among the earlier ones. Every set of `edges` pairs is equally likely (Floyd's sampling). */
function drawParents(random: Random, variables: number, edges: number | undefined): number[][] {
  const pairs = (variables * (variables - 1)) / 2;
  const count = edges ?? Math.min(variables, pairs);
  if (count > pairs) {
    throw new InputError(`A DAG of ${variables} variables has at most ${pairs} edges, not ${count}. Lower --edges.`);
  }
  const chosen = new Set<number>();
  for (let last = pairs - count; last < pairs; last++) {
    const pair = random.below(last + 1);
    chosen.add(chosen.has(pair) ? last : pair);
  }
  const parents = Array.from({ length: variables }, (): number[] => []);
  for (const pair of chosen) {
    // Pairs are numbered along the rows of a lower triangle.
    const child = Math.floor((1 + Math.sqrt(1 + 8 * pair)) / 2);
    parents[child].push(pair - (child * (child - 1)) / 2);
  }
  return parents;
}

/** Every column has variance 1 and a random place, so that neither gives the causal order away. */
export function sampleDag(random: Random, model: DagModel, settings: SimulateSettings): Sample {
  const { rows, alpha, variables = DEFAULT_VARIABLES } = settings;
  if (rows * variables > MAX_CELLS) {
    throw new InputError(
      `${rows} rows of ${variables} variables exceed the limit of ${MAX_CELLS} cells. Lower --rows or --variables.`,
    );
  }
  const laws = noiseLaws(model, settings.noise);
  const parentsByRank = drawParents(random, variables, settings.edges);
  const names = parentsByRank.map((_, position) => `x${position + 1}`);
  const causalOrder = random.shuffled(names);
  const equations = causalOrder.map((name, rank): Equation => {
    const parents = parentsByRank[rank].map((parent) => causalOrder[parent]);
    const noise = standardize(drawNoise(random, drawOne(random, laws), rows)).map((z) => alpha * z);
    const mechanism = parents.length > 0 ? MECHANISMS[model](random, parents.length) : () => noise;
    return { name, parents, noise, mechanism, inputs: [] };
  });
  // Each addition has its own stream, so that one seed gives the same DAG with and without it.
  const stream = (part: string): Random => createRandom(deriveSeed(settings.seed, part));
  const hiddenNoise = (own: Random): Float64Array => standardize(drawNoise(own, drawOne(own, laws), rows));
  addFeedback(stream("feedback"), equations, settings.feedback);
  const dates = addLeads(stream("lags"), equations, settings.lags, rows);
  const factors = addFactors(stream("factors"), equations, settings.factors, hiddenNoise);
  const confounded = addConfounders(stream("confounded"), equations, settings.confounded, hiddenNoise);
  const experiments = addKnockOuts(stream("experiments"), equations, settings.experiments, rows);
  names.push(...addInstruments(stream("instruments"), equations, settings.instruments, hiddenNoise));
  const solution = solve(equations);
  const exact = names.map((name) => solution.values.get(name) as Float64Array);
  const recorded = record(stream("readout"), exact, settings);
  return {
    columns: Object.fromEntries(names.map((name, at) => [name, recorded[at]])),
    arrows: equations.flatMap(arrowsOf),
    dates,
    conditions: experiments?.labels,
    attributes: {
      ...(factors.length > 0 && { factors: factors.map((factor) => describeFactor(factor, solution)) }),
      ...(confounded.length > 0 && {
        confounded: confounded.map((pair) => ({ pair, pValue: null, strength: null, rows })),
      }),
      ...(experiments && { conditions: experiments.conditions }),
    },
  };
}
