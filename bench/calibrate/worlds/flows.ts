// Systems that move between the rows: plants, servers and rivers.

import { ascending } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { standardize, subtract } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { chance, filled, lawsOf, repeated, spanning, weighted } from "./draws.js";
import { recorded } from "./recording.js";
import { asSeries, BURN_IN, lingering } from "./series.js";
import { closeLoops, wire, withRoots } from "./wiring.js";
import type { World } from "./world.js";
import { nameOfNode, truthAmong } from "./world.js";

/** What a system is fed at each fine step: jitter, or bursts that switch on and off. */
function inputOf(random: Random, length: number, kind: "jitter" | "bursts" | "drift", pace: number): Values {
  if (kind !== "bursts")
    return lingering(
      random,
      kind === "jitter" ? ["gaussian"] : lawsOf(random),
      length,
      kind === "jitter" ? 0 : 1 - pace / 4,
    );
  const ratio = random.between(2, 6);
  let isOn = false;
  return standardize(
    filled(length, () => {
      if (chance(random, isOn ? pace : pace / ratio)) isOn = !isOn;
      return Number(isOn) + 0.05 * random.gaussian();
    }),
  );
}

/** A reading that follows its quantity slowly, as a gauge does a queue. */
function sluggish(values: Values, pace: number): Values {
  const out = values.slice();
  for (let pass = 0; pass < 3; pass++)
    for (let row = 1; row < out.length; row++) out[row] += (1 - pace) * (out[row - 1] - out[row]);
  return out;
}

export function flowingSeries(random: Random): World {
  const variables = Math.round(spanning(random, 4, 16));
  const rows = Math.round(spanning(random, 150, Math.min(5000, 26_000 / variables)));
  const unseen = chance(random, 0.35) ? Math.ceil(variables * random.between(0.1, 0.5)) : 0;
  const core = wire(random, variables + unseen, undefined, random.between(0.8, 1.6));
  if (chance(random, 0.45)) closeLoops(random, core, 1 + random.below(Math.ceil(variables / 3)));
  const loads = repeated(chance(random, 0.5) ? 1 + random.below(2) : 0, () =>
    random.shuffled(core.keys()).slice(0, core.length * random.between(0.4, 1.1)),
  );
  const wiring = withRoots(core, loads);
  const [between, kind] = [4, weighted(random, { jitter: 3, bursts: 3, drift: 4 })];
  const length = between * (rows + BURN_IN);
  const [pace, inputPace, coupling] = [
    chance(random, 0.3) ? 1 : spanning(random, 0.05, 1),
    spanning(random, 0.01, 0.4),
    spanning(random, 0.3, 1.2),
  ];
  const [inhibition, isCurved, unevenness] = [
    drawOne(random, [0, 0, 0.15, 0.4]),
    chance(random, 0.3),
    drawOne(random, [0, 0.5, 1]),
  ];
  const nodes = wiring.map((parents, node) => ({
    input: inputOf(
      random,
      length,
      node < loads.length ? "drift" : kind,
      node < loads.length ? inputPace / 4 : inputPace,
    ),
    size: parents.length === 0 ? 1 : Math.exp(-unevenness * random.between(0, 2)),
    speed: Math.min(1, pace * random.between(0.6, 1.4)),
    weights: parents.map(
      (parent) =>
        (parent > node ? Math.min(0.5, coupling) : coupling) *
        random.between(0.6, 1.2) *
        (chance(random, inhibition) ? -1 : 1),
    ),
    values: new Float64Array(length),
  }));
  for (let step = 1; step < length; step++) {
    for (const [node, { input, size, speed, weights, values }] of nodes.entries()) {
      let drive = size * input[step];
      for (let at = 0; at < weights.length; at++) {
        const parent = wiring[node][at];
        const cause = nodes[parent].values[parent < node && pace === 1 ? step : step - 1];
        drive += weights[at] * (isCurved ? 2 * Math.tanh(cause / 2) : 12 * Math.tanh(cause / 12));
      }
      values[step] = values[step - 1] + speed * (drive - values[step - 1]);
    }
  }
  const [lagging, noise] = [chance(random, 0.3) ? spanning(random, 0.2, 0.7) : 1, spanning(random, 0.03, 0.7)];
  const sampled = nodes.map(({ values }) => {
    const seen = standardize(lagging < 1 ? sluggish(values, lagging * random.between(0.8, 1.2)) : values);
    return filled(rows, (row) => seen[between * (row + BURN_IN)] + noise * random.gaussian());
  });
  const shown = ascending(random.shuffled(core.keys()).slice(unseen)).map((node) => node + loads.length);
  const truth = truthAmong(wiring, shown);
  truth.anyLag = true;
  for (const node of shown) truth.addArrow(nameOfNode(node), nameOfNode(node));
  const values = chance(random, 0.7) ? recorded(random, sampled, 2.5) : sampled;
  return asSeries(random, values, shown, truth, drawOne(random, [0, 1, "auto", "auto"] as const));
}

/**
 * Metrics that add up along calls or pipes: spiky, with near copies, shared incidents, and parts that each pass on a
 * varying share of their load, so that a part's reading says little of which way it acts.
 */
export function meteredSeries(random: Random): World {
  const [variables, rows] = [Math.round(spanning(random, 5, 24)), Math.round(spanning(random, 200, 1500))];
  const wiring = wire(random, variables, undefined, random.between(0.9, 1.5));
  const [wildness, memory, sharing] = [
    random.between(0.4, 1.5),
    drawOne(random, [0, 0.3, 0.7, 0.95]),
    spanning(random, 0.1, 1.5),
  ];
  const spiky = (width: number): Values =>
    lingering(random, ["gaussian", "exponential", "student"], rows, memory * random.unit() ** 0.3).map((value) =>
      Math.exp(width * Math.min(5, value)),
    );
  const incidents = repeated(1 + random.below(3), () => standardize(spiky(wildness)));
  const levels: Values[] = [];
  for (const parents of wiring) {
    const size = parents.length > 0 ? spanning(random, 0.01, 2) : 1;
    const own = standardize(spiky(wildness * random.between(0.3, 1))).map((value) => size * value);
    for (const incident of incidents) if (chance(random, 0.5)) subtract(own, -sharing * random.unit(), incident);
    for (const parent of parents) {
      const [weight, shares] = [spanning(random, 0.1, 1), spiky(spanning(random, 0.02, 0.8))];
      for (let row = 0; row < rows; row++) own[row] += weight * shares[row] * levels[parent][row];
    }
    levels.push(standardize(own));
  }
  const readings = levels.map((values) => {
    const [jitter, extra] = [spiky(spanning(random, 0.01, 0.6)), standardize(spiky(wildness))];
    const size = spanning(random, 0.02, 1);
    return values.map((value, row) => (value + 1) * jitter[row] + size * extra[row]);
  });
  const shown = ascending(random.shuffled(wiring.keys()).slice(Math.floor(variables * random.between(0, 0.25))));
  const truth = truthAmong(wiring, shown);
  truth.addBroad(shown.map(nameOfNode));
  truth.anyLag = true;
  for (const node of shown) truth.addArrow(nameOfNode(node), nameOfNode(node));
  return asSeries(random, recorded(random, readings), shown, truth, drawOne(random, [0, 0, "auto"] as const));
}
