// BOSS (Andrews, Ramsey, Sanchez-Romero, Camchong and Kummerfeld, 2023) with a linear Gaussian score.
import { type LinearOrder, type LinearScore, type Random, withLinearOrder } from "@causeflow/numerics";

const MAX_PASSES = 10;
/** In nats; anything less is rounding. */
const ROUNDING = 0.01;
/** In nats for each variable: a climb ends with a pass that gains less. */
const SETTLED = 0.1;

export interface LinearGraph {
  parents: number[][];
  /** Each variable's place in the order. */
  positions: number[];
}

/** Climbs from each of these orders, and stays at the best that it reaches. */
export function climbFrom(order: LinearOrder, starts: readonly (readonly number[])[], random: Random): void {
  let best = { total: Number.NEGATIVE_INFINITY, positions: starts[0] };
  for (const start of starts) {
    let total = order.arrange(start);
    for (let pass = 0, gain = Infinity; gain > SETTLED * start.length && pass < MAX_PASSES; pass++) {
      gain = order.sweep(random);
      total += gain;
    }
    if (total > best.total + ROUNDING) best = { total, positions: order.positions };
  }
  order.arrange(best.positions);
}

/** The best graph from climbs that start at each of these orders. `candidates` is symmetric. */
export function climbLinear(
  linear: LinearScore,
  candidates: readonly (readonly number[])[],
  starts: readonly (readonly number[])[],
  random: Random,
): LinearGraph {
  return withLinearOrder(linear, candidates, (order) => {
    climbFrom(order, starts, random);
    return { parents: order.parents, positions: order.positions };
  });
}

/** Small tables can afford further climbs from random orders: variables times climbs stays within this. */
const CLIMB_BUDGET = 200;
const MAX_CLIMBS = 10;

/** These positions, and as many random orders as the size allows. */
export function withRestarts(positions: readonly number[], random: Random): (readonly number[])[] {
  const restarts = Math.min(MAX_CLIMBS, Math.floor(CLIMB_BUDGET / positions.length)) - 1;
  return [positions, ...Array.from({ length: restarts }, () => random.shuffled(positions))];
}
