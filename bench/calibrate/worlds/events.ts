// Series of counts, states and amounts, each drawn given the recent past.

import { arrowsInto } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { withoutUnits } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, either, filled, repeated, spanning } from "./draws.js";
import { FAMILIES } from "./responses.js";
import { asSeries, BURN_IN, lingering } from "./series.js";
import { wire } from "./wiring.js";
import type { World } from "./world.js";
import { nameOfNode, Truth } from "./world.js";

const PILOT_ROWS = 200;
/** In standard deviations: how much of a value the future sees, so that no series runs away. */
const REACH = 2.5;

export function eventSeries(random: Random): World {
  const [variables, length] = [2 + random.below(8), BURN_IN + Math.round(spanning(random, 200, 2000))];
  const [memory, strength, deepest] = [
    random.between(0, 0.7),
    spanning(random, 0.2, 0.8),
    drawOne(random, [1, 1, 2, 3]),
  ];
  const { binary, count } = FAMILIES;
  const used = repeated(drawOne(random, [1, 1, 3]), () => drawOne(random, [...Object.values(FAMILIES), binary, count]));
  const [truth, shown] = [new Truth(), repeated(variables, (node) => node)];
  const links = arrowsInto(wire(random, variables, undefined, random.between(0.3, 1.5))).map((ends) => {
    const lag = chance(random, 0.1) ? 0 : 1 + random.below(deepest);
    const [source, target] = lag > 0 ? random.shuffled(ends) : ends;
    truth.addArrow(nameOfNode(source), nameOfNode(target), lag);
    return { source, target, lag, weight: either(random, strength * random.between(0.5, 1)) };
  });
  const driver = lingering(random, ["gaussian"], length, drawOne(random, [0, 0.6, 0.95]));
  const [driven, latest] = [chance(random, 0.35) ? spanning(random, 0.3, 1) : 0, random.below(3)];
  if (driven > 0) truth.addBroad(shown.map(nameOfNode));
  const series = shown.map((node) => {
    const respond = drawOne(random, used)(random);
    truth.addArrow(nameOfNode(node), nameOfNode(node), 1);
    return {
      ...withoutUnits(filled(PILOT_ROWS, () => respond([random.gaussian() / 2]))),
      respond,
      into: [...links.filter(({ target }) => target === node), { source: node, lag: 1, weight: memory }],
      delay: random.below(latest + 1),
      values: new Float64Array(length),
      seen: new Float64Array(length),
    };
  });
  for (let row = deepest + latest; row < length; row++) {
    for (const { respond, into, delay, values, seen, center, unit } of series) {
      const parts = into.map(({ source, lag, weight }) => weight * series[source].seen[row - lag]);
      values[row] = respond([...parts, driven * driver[row - delay]]);
      seen[row] = REACH * Math.tanh((values[row] - center) / unit / REACH);
    }
  }
  const columns = series.map(({ values }) => values.slice(BURN_IN));
  return asSeries(random, columns, shown, truth, drawOne(random, [0, deepest, deepest, "auto"] as const));
}
