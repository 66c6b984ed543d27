// BOSS (Andrews, Ramsey, Sanchez-Romero, Camchong and Kummerfeld, 2023) with a linear Gaussian score.
import type { Random } from "@causeflow/numerics";
import { GrowShrinkTree, type LinearScore } from "./grow-shrink.js";

const MAX_PASSES = 10;
/** In nats; anything less is rounding. */
const ROUNDING = 0.01;

export interface LinearGraph {
  parents: number[][];
  /** Each variable's place in the order. */
  positions: number[];
}

/** A causal order whose variables move one at a time. `candidates` is symmetric. */
export class LinearOrder {
  private readonly trees: GrowShrinkTree[];
  positions: number[] = [];

  constructor(
    linear: LinearScore,
    private readonly candidates: readonly (readonly number[])[],
    private readonly random: Random,
  ) {
    const scratch = GrowShrinkTree.scratchFor(candidates);
    this.trees = candidates.map((own, child) => {
      const allowed = own.filter((parent) => !linear.forbids?.(parent, child));
      return new GrowShrinkTree(child, allowed, linear, scratch);
    });
  }

  get parents(): number[][] {
    return this.trees.map((tree, child) => tree.parentsOf(tree.best(this.positions, this.positions[child])));
  }

  /** Climbs from each of these orders, and stays at the best that it reaches. */
  climbFrom(starts: readonly (readonly number[])[]): void {
    let best = { total: Number.NEGATIVE_INFINITY, positions: [...starts[0]] };
    for (const start of starts) {
      this.positions = [...start];
      for (let pass = 0, gained = true; gained && pass < MAX_PASSES; pass++) gained = this.sweep(firstOfTheBest);
      const total = this.trees.reduce((sum, _, child) => sum + this.scoreOf(child), 0);
      if (total > best.total + ROUNDING) best = { total, positions: this.positions };
    }
    this.positions = best.positions;
  }

  /** Gives each variable in turn the place that `choose` picks by their scores, and says whether any gained. */
  sweep(choose: (totals: readonly number[]) => number): boolean {
    return this.random
      .shuffled(this.trees.keys())
      .map((variable) => this.move(variable, choose))
      .includes(true);
  }

  private scoreOf(child: number): number {
    return this.trees[child].best(this.positions, this.positions[child]).score;
  }

  private move(variable: number, choose: (totals: readonly number[]) => number): boolean {
    const { positions } = this;
    const others = this.candidates[variable].toSorted((a, b) => positions[a] - positions[b]);
    const home = positions[variable];
    const homeSlot = others.filter((other) => positions[other] < home).length;
    positions[variable] = Number.NEGATIVE_INFINITY;
    let ofOthers = 0;
    const totals = [this.scoreOf(variable)];
    for (let at = 0; at < others.length; at++) {
      const other = others[at];
      ofOthers -= this.scoreOf(other);
      positions[variable] =
        (positions[other] + (at + 1 < others.length ? positions[others[at + 1]] : positions[other] + 1)) / 2;
      ofOthers += this.scoreOf(other);
      totals.push(ofOthers + this.scoreOf(variable));
    }
    const slot = choose(totals);
    const low = slot > 0 ? positions[others[slot - 1]] : Math.min(home, positions[others[0]] ?? home) - 1;
    const high = slot < others.length ? positions[others[slot]] : low + 1;
    positions[variable] = low + (high - low) * this.random.between(0.25, 0.75);
    return totals[slot] > totals[homeSlot] + ROUNDING;
  }
}

/** Taking the first of equally good places lets a climb drift across orders that give equivalent graphs. */
function firstOfTheBest(totals: readonly number[]): number {
  const highest = Math.max(...totals);
  return totals.findIndex((total) => total > highest - ROUNDING);
}

/** The best graph from climbs that start at each of these orders. `candidates` is symmetric. */
export function climbLinear(
  linear: LinearScore,
  candidates: readonly (readonly number[])[],
  starts: readonly (readonly number[])[],
  random: Random,
): LinearGraph {
  const order = new LinearOrder(linear, candidates, random);
  order.climbFrom(starts);
  return { parents: order.parents, positions: order.positions };
}

/** Small tables can afford further climbs from random orders: variables times climbs stays within this. */
const CLIMB_BUDGET = 200;
const MAX_CLIMBS = 10;

/** These positions, and as many random orders as the size allows. */
export function withRestarts(positions: readonly number[], random: Random): (readonly number[])[] {
  const restarts = Math.min(MAX_CLIMBS, Math.floor(CLIMB_BUDGET / positions.length)) - 1;
  return [positions, ...Array.from({ length: restarts }, () => random.shuffled(positions))];
}
