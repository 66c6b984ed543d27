// Regions of a brain, seen through the blood that their work draws (the balloon model of Friston et al., 2000).

import { ascending } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { standardize, variance } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { Values } from "./draws.js";
import { chance, spanning } from "./draws.js";
import { asSeries } from "./series.js";
import { closeLoops, wire } from "./wiring.js";
import type { World } from "./world.js";
import { nameOfNode, truthAmong } from "./world.js";

/** In seconds. */
const STEP = 0.2;
const SETTLING = 40;

/** A region's signal, given its activity at each step. */
function balloon(random: Random, unevenness: number): (activity: number) => number {
  const [decay, feedback, transit] = [0.65, 0.41, 0.98].map(
    (usual) => usual * Math.exp(unevenness * random.gaussian()),
  );
  let [signal, flow, volume, spent] = [0, 1, 1, 1];
  return (activity) => {
    signal += STEP * (activity - decay * signal - feedback * (flow - 1));
    flow = Math.max(0.05, flow + STEP * signal);
    const drain = volume * volume;
    volume = (volume + (STEP * flow) / transit) / (1 + (STEP * drain) / transit);
    spent = (spent + (STEP * flow) / (0.17 + 0.83 * flow) / transit) / (1 + (STEP * drain) / transit);
    return 2.4 * (1 - spent) + 2 * (1 - spent / volume) + 0.5 * (1 - volume);
  };
}

export function scanSeries(random: Random): World {
  const isLong = chance(random, 0.4);
  const regions = Math.round(spanning(random, 4, isLong ? 9 : 50));
  const rows = Math.round(isLong ? spanning(random, 1200, 6000) : spanning(random, 130, 600));
  const wiring = wire(random, regions, drawOne(random, ["line", "line", "random"] as const), random.between(0.8, 1.35));
  if (chance(random, isLong ? 0.75 : 0.25)) closeLoops(random, wiring, 1 + random.below(Math.ceil(regions / 4)));
  const [coupling, inhibition] = [random.between(0.3, 0.6), drawOne(random, [0, 0, 0, 0.2])];
  const weights = wiring.map((parents) =>
    parents.map(() => (chance(random, inhibition) ? -1 : 1) * coupling * random.between(0.6, 1.4)),
  );
  const [onFor, offFor] = [spanning(random, 1.5, 5), spanning(random, 6, 20)];
  const [drive, jitter, unevenness] = [
    spanning(random, 0.03, 0.4),
    spanning(random, 0.02, 0.3),
    random.between(0, 0.2),
  ];
  const between = Math.round(random.between(1, isLong ? 2 : 3.2) / STEP);
  const vessels = wiring.map(() => balloon(random, unevenness));
  const [isOn, activity] = [wiring.map(() => false), new Float64Array(regions)];
  const signals = wiring.map((): Values => new Float64Array(rows));
  for (let step = -SETTLING / STEP; step < rows * between; step++) {
    for (let region = 0; region < regions; region++) {
      if (chance(random, STEP / (isOn[region] ? onFor : offFor))) isOn[region] = !isOn[region];
      let sum = Number(isOn[region]) + 3 * jitter * (random.unit() - 0.5);
      for (let at = 0; at < weights[region].length; at++) sum += weights[region][at] * activity[wiring[region][at]];
      activity[region] = Math.max(-6, Math.min(6, sum));
      const signal = vessels[region](drive * activity[region]);
      if (step >= 0 && step % between === 0) signals[region][step / between] = signal;
    }
  }
  const noise = spanning(random, 0.08, 0.7) * Math.sqrt(variance(signals[0]));
  const values = signals.map((own) => standardize(own.map((value) => value + noise * random.gaussian())));
  const shown = ascending(random.shuffled(wiring.keys()).slice(chance(random, 0.1) ? Math.ceil(regions / 8) : 0));
  const truth = truthAmong(wiring, shown);
  truth.anyLag = true;
  for (const region of shown) truth.addArrow(nameOfNode(region), nameOfNode(region));
  return asSeries(random, values, shown, truth, drawOne(random, [0, 0, 0, 0, 1, "auto"] as const));
}
