// Loads that pass down a tree of stations: the stages of a service, and the gauges of a river.

import { ascending } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { standardize, subtract } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { chance, filled, lawsOf, repeated, spanning } from "./draws.js";
import { recorded } from "./recording.js";
import { asSeries, lingering } from "./series.js";
import type { Wiring } from "./wiring.js";
import { wire } from "./wiring.js";
import type { World } from "./world.js";
import { nameOfNode, truthAmong } from "./world.js";

/** The series as it arrives, a number of rows later that need not be whole. */
function delayed(values: Values, delay: number): Values {
  const [whole, part] = [Math.floor(delay), delay % 1];
  const back = (row: number): number => values[Math.max(0, row)];
  return values.map((_, row) => (1 - part) * back(row - whole) + part * back(row - whole - 1));
}

function movingMean(values: Values, window: number): Values {
  let sum = window * values[0];
  return values.map((value, row) => {
    sum += value - values[Math.max(0, row - window)];
    return sum / window;
  });
}

function streamOf(random: Random, values: Values[], wiring: Wiring, isShared: boolean): World {
  const unseen = chance(random, 0.3) ? Math.floor(wiring.length / 4) : 0;
  const shown = ascending(random.shuffled(wiring.keys()).slice(unseen));
  const truth = truthAmong(wiring, shown);
  if (isShared) truth.addBroad(shown.map(nameOfNode));
  truth.anyLag = true;
  for (const node of shown) truth.addArrow(nameOfNode(node), nameOfNode(node));
  return asSeries(random, values, shown, truth, drawOne(random, [0, 1, "auto", "auto"] as const));
}

/** Each stage's gauge shows its load over a window, with costs of its own. Some stages get only a trickle. */
export function pipelineSeries(random: Random): World {
  const [stages, rows] = [Math.round(spanning(random, 5, 14)), Math.round(spanning(random, 250, 2000))];
  const wiring = wire(random, stages, drawOne(random, ["line", "random", "hubs"] as const), random.between(0.9, 1.4));
  const [laws, memory, window] = [lawsOf(random), drawOne(random, [0.3, 0.8, 0.95]), drawOne(random, [1, 3, 10])];
  const shared = drawOne(random, [0, 0, spanning(random, 0.1, 0.7)]);
  const [host, slowest] = [lingering(random, laws, rows, memory), drawOne(random, [0, 0.5, 2])];
  const loads: Values[] = [];
  for (const parents of wiring) {
    const size = parents.length > 0 ? spanning(random, 0.15, 4) : 1;
    const own = lingering(random, laws, rows, memory * random.unit() ** 0.5).map((value) => size * value);
    for (const parent of parents)
      subtract(own, -random.between(0.4, 1), delayed(loads[parent], slowest * random.unit()));
    loads.push(standardize(own));
  }
  const readings = loads.map((load) => {
    const [costs, size, part] = [
      lingering(random, laws, rows, memory),
      spanning(random, 0.1, 1.5),
      shared * random.unit(),
    ];
    return movingMean(
      load.map((value, row) => value + size * costs[row] + 2 * part * host[row]),
      window,
    );
  });
  return streamOf(random, recorded(random, readings, 2), wiring, shared > 0);
}

/** Water from the gauges above, and rain that falls on all the basins much alike and drains from each at its own pace. */
export function riverSeries(random: Random): World {
  const [gauges, rows] = [Math.round(spanning(random, 3, 14)), Math.round(spanning(random, 400, 3000))];
  const wiring: Wiring = repeated(gauges, () => []);
  for (let gauge = 0; gauge + 1 < gauges; gauge++)
    if (chance(random, 0.9)) wiring[Math.min(gauges - 1, gauge + 1 + random.below(3))].push(gauge);
  const [wildness, locality, slowest] = [random.between(0.7, 1.6), random.between(0.2, 0.9), spanning(random, 0.2, 3)];
  const weather = lingering(random, ["gaussian"], rows, random.between(0.2, 0.8));
  const flows: Values[] = [];
  for (const parents of wiring) {
    const [own, kept] = [lingering(random, ["gaussian"], rows, 0.3), 1 - spanning(random, 0.03, 0.6)];
    const area = spanning(random, 0.1, 1) * (parents.length > 0 ? 1 : 2);
    let stored = 1;
    const flow = filled(rows, (row) => {
      stored +=
        (1 - kept) *
        (Math.exp(wildness * (Math.sqrt(1 - locality ** 2) * weather[row] + locality * own[row])) - stored);
      return area * stored;
    });
    for (const parent of parents) subtract(flow, -1, delayed(flows[parent], slowest * random.unit()));
    flows.push(flow);
  }
  const blur = spanning(random, 0.01, 0.15);
  const readings = flows.map((flow) => {
    const errors = lingering(random, ["gaussian"], rows, 0.7);
    return flow.map((value, row) => value * Math.exp(blur * errors[row]));
  });
  return streamOf(random, readings, wiring, true);
}
