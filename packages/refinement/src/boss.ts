// BOSS (Andrews, Ramsey, Sanchez-Romero, Camchong and Kummerfeld, 2023) with a linear Gaussian score.
import type { Random } from "@causeflow/numerics";
import { GrowShrinkTree, type LinearScore } from "./grow-shrink.js";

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

/** A causal order whose variables move one at a time. `candidates` is symmetric. */
export class LinearOrder {
  private readonly trees: GrowShrinkTree[];
  /** For each variable's candidates: their places in its tree, and its place in theirs; -1 where it may be no parent. */
  private readonly ties: { other: number; inOwn: number; inOther: number }[][];
  positions: number[] = [];

  constructor(
    linear: LinearScore,
    candidates: readonly (readonly number[])[],
    private readonly random: Random,
  ) {
    const scratch = GrowShrinkTree.scratchFor(candidates);
    this.trees = candidates.map((own, child) => {
      const allowed = own.filter((parent) => !linear.forbids?.(parent, child));
      return new GrowShrinkTree(child, allowed, linear, scratch);
    });
    const placeOf = (parent: number, child: number): number => this.trees[child].candidates.indexOf(parent);
    this.ties = candidates.map((own, variable) =>
      own.map((other) => ({ other, inOwn: placeOf(other, variable), inOther: placeOf(variable, other) })),
    );
  }

  get parents(): number[][] {
    return this.trees.map((tree) => tree.parents);
  }

  /** Climbs from each of these orders, and stays at the best that it reaches. */
  climbFrom(starts: readonly (readonly number[])[]): void {
    let best = { total: Number.NEGATIVE_INFINITY, positions: [...starts[0]] };
    for (const start of starts) {
      this.arrange([...start]);
      for (let pass = 1; this.sweep(firstOfTheBest) > SETTLED * start.length && pass < MAX_PASSES; ) pass++;
      const total = this.trees.reduce((sum, { score }) => sum + score, 0);
      if (total > best.total + ROUNDING) best = { total, positions: this.positions };
    }
    this.arrange(best.positions);
  }

  /** Gives each variable in turn the place that `choose` picks by their scores, and returns the gain. */
  sweep(choose: (totals: readonly number[]) => number): number {
    return this.random.shuffled(this.trees.keys()).reduce((gain, variable) => gain + this.move(variable, choose), 0);
  }

  private arrange(positions: number[]): void {
    this.positions = positions;
    for (const [child, tree] of this.trees.entries()) tree.allowBelow(positions, positions[child]);
  }

  private move(variable: number, choose: (totals: readonly number[]) => number): number {
    const { positions, trees } = this;
    const own = trees[variable];
    const ties = this.ties[variable];
    // They are nearly in order from the last sweep.
    for (let next = 1; next < ties.length; next++) {
      const tie = ties[next];
      let at = next;
      for (; at > 0 && positions[ties[at - 1].other] > positions[tie.other]; at--) ties[at] = ties[at - 1];
      ties[at] = tie;
    }
    const home = positions[variable];
    own.allowBelow(positions, Number.NEGATIVE_INFINITY);
    const totals = [own.score];
    let homeSlot = 0;
    for (let at = 0, ofOthers = 0; at < ties.length; at++) {
      const { other, inOwn, inOther } = ties[at];
      if (positions[other] < home) homeSlot++;
      if (inOther >= 0) ofOthers -= trees[other].worthOf(inOther);
      if (inOwn >= 0) own.toggle(inOwn);
      totals.push(ofOthers + own.score);
    }
    const slot = choose(totals);
    const low = slot > 0 ? positions[ties[slot - 1].other] : Math.min(home, positions[ties[0]?.other] ?? home) - 1;
    const high = slot < ties.length ? positions[ties[slot].other] : low + 1;
    positions[variable] = low + (high - low) * this.random.between(0.25, 0.75);
    own.allowBelow(positions, positions[variable]);
    for (let at = Math.min(slot, homeSlot); at < Math.max(slot, homeSlot); at++)
      if (ties[at].inOther >= 0) trees[ties[at].other].toggle(ties[at].inOther);
    return totals[slot] - totals[homeSlot];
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
