// Hill climbing over causal orders, with the single-variable moves of BOSS (Andrews et al., 2023) and the tucks of GRaSP
// (Lam, Andrews and Ramsey, 2022), scored by location-scale fits.

import type { FitQuestion, Fits } from "@causeflow/mechanisms";
import type { CausalOrder, Change, Move } from "./causal-order.js";
import { LARGEST_MOVE } from "./causal-order.js";

/** In nats: a smaller gain is no reason to overrule the tests. */
export const LEAST_GAIN = 1;
/** Moves to equivalent graphs gain the same but for rounding, which must not choose between them. */
const TIED_GAIN = 0.05;
/** Fits on different rows need not agree on one best order, so the climb is also bounded. */
const MAX_SWEEPS = 30;

/** A move, and its families before and after, in turn. */
interface Proposal {
  move: Move;
  changes: Change[];
  questions: FitQuestion[];
}

export class OrderSearch {
  /** The parents that each variable's best model uses, in the present order. */
  readonly parents: number[][];
  /** Whether each of those models is linear. */
  readonly straight: boolean[] = [];

  constructor(
    readonly order: CausalOrder,
    private readonly fits: Fits,
  ) {
    this.parents = order.position.map(() => []);
  }

  /** Moves variables until no move near `changed`, or near a later change, gains. */
  async climb(changed: Iterable<number>): Promise<void> {
    let open = this.around(changed);
    for (let sweep = 0; sweep < MAX_SWEEPS && open.size > 0 && !this.fits.exhausted; sweep++) {
      await this.refit(open);
      const proposals = [...open].map((variable) => this.proposalsFor(variable));
      const groups = proposals.flat().map(({ questions }) => questions);
      // Where the work runs out, it goes to the moves that change least.
      await this.fits.loadGroups(groups.sort((a, b) => a.length - b.length));
      const promising = [...open]
        .map((variable, index) => ({ variable, gain: this.best(proposals[index])?.gain ?? 0 }))
        .filter(({ gain }) => gain > 0)
        .sort((a, b) => Math.round(b.gain) - Math.round(a.gain));
      const moved = new Set<number>();
      for (const { variable } of promising) {
        // An earlier move of this sweep may have made this one stale; then it waits for fresh fits.
        const stale = moved.has(variable) || this.order.candidates[variable].some((other) => moved.has(other));
        const best = stale ? undefined : this.best(this.proposalsFor(variable));
        if (!best) continue;
        this.order.apply(best.move);
        for (const { child } of best.changes) moved.add(child);
      }
      open = new Set([...this.around(moved), ...promising.map(({ variable }) => variable)]);
    }
    await this.refit(open);
  }

  private around(variables: Iterable<number>): Set<number> {
    return new Set([...variables].flatMap((variable) => [variable, ...this.order.candidates[variable]]));
  }

  private async refit(variables: Set<number>): Promise<void> {
    const questions = [...variables].flatMap((child) =>
      this.fits.onSharedRows([[child, this.order.possibleParents(child)]]),
    );
    await this.fits.load(questions);
    for (const question of questions) {
      const { parents, straight } = this.fits.get(question);
      this.parents[question.child] = parents;
      this.straight[question.child] = straight;
    }
  }

  /** The variable, and its ancestors (side -1) or descendants (side 1) that lie between it and the anchor, unless they are too many. */
  private dependents(variable: number, anchor: number, side: -1 | 1): Set<number> {
    const { candidates, position } = this.order;
    const group = new Set([variable]);
    for (const member of group) {
      if (group.size > LARGEST_MOVE) return new Set([variable]);
      for (const other of candidates[member]) {
        if (!(side * (position[anchor] - position[other]) > 0)) continue;
        if (side < 0 ? this.parents[member].includes(other) : this.parents[other].includes(member)) group.add(other);
      }
    }
    return group;
  }

  /** Moves past each candidate: alone, and together with the relatives that would otherwise be jumped over. */
  private proposalsFor(variable: number): Proposal[] {
    const { order } = this;
    return order.candidates[variable].flatMap((anchor) => {
      if (!order.mayTurn(variable, anchor)) return [];
      const side = order.position[anchor] < order.position[variable] ? -1 : 1;
      const relatives = this.dependents(variable, anchor, side);
      return (relatives.size > 1 ? [[variable], relatives] : [[variable]]).map((group) => {
        const move = order.moveBeside(group, anchor, side);
        const changes = order.changesOf(move);
        const families = changes.flatMap(
          ({ child, before, after }) =>
            [
              [child, before],
              [child, after],
            ] as const,
        );
        return { move, changes, questions: this.fits.onSharedRows(families) };
      });
    });
  }

  private best(proposals: Proposal[]): (Proposal & { gain: number }) | undefined {
    let best: (Proposal & { gain: number }) | undefined;
    for (const proposal of proposals) {
      const gain = this.fits.gainOf(proposal.questions);
      if (gain > (best ? best.gain + TIED_GAIN : LEAST_GAIN)) best = { ...proposal, gain };
    }
    return best;
  }
}
