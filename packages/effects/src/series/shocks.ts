// What a shock to one series does to the others within its own period. That depends on their causal order, which is
// drawn anew for each resample by the arrows' probabilities, and at random where the graph says nothing.

import { reachable, relativesOf } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { dot } from "@causeflow/numerics";
import { NormalEquations } from "@causeflow/regression";
import { ownInstruments } from "../model/by-instruments.js";
import type { Grounds } from "../model/grounds.js";
import { withinReach } from "../model/grounds.js";
import { directedFrom, EVEN } from "../model/possibilities.js";
import { drawnParts } from "../model/straight.js";
import type { Link, Pair } from "../model/structure.js";
import { endsOf } from "../model/structure.js";
import type { Autoregression, Dynamics } from "./autoregression.js";

/** Keeps the innovations' products solvable, as a share of each one's energy. */
const RIDGE = 1e-6;

/** For a member, by position, those that a shock to it leaves alone within the period. */
export type Spared = (member: number) => number[];

export interface Shock {
  /** Each member's change for one unit of the shocked one. */
  impact: Float64Array;
  /** The shock's usual size, in the shocked member's units. */
  size: number;
}

export class Shocks {
  private readonly reaches: Set<number>[];
  private readonly links: Link[];
  private readonly loops = new Map<number, ReturnType<typeof drawnParts>>();

  constructor(
    private readonly grounds: Grounds,
    private readonly system: Autoregression,
  ) {
    const { members } = system;
    this.reaches = members.map((member) => withinReach(grounds, member));
    this.links = grounds.structure.links.filter(
      (link) => link.source.lag === 0 && endsOf(link).every((end) => members.includes(end)),
    );
  }

  /** By the graph as it is drawn. Where a search left the order open, the shocked member comes first. */
  drawn(): Spared {
    const [{ members }, { structure }] = [this.system, this.grounds];
    return (cause) => {
      const { presentChildren, presentParents } = directedFrom(structure, members[cause]);
      const [below, above] = [presentChildren, presentParents].map((next) => reachable(next, members[cause]));
      const partners = structure.partnersOf(members[cause]);
      const isBefore = (variable: number): boolean =>
        above.has(variable) || partners.includes(variable) || !this.reaches[cause].has(variable);
      return [...members.keys()].filter((other) => !below.has(members[other]) && isBefore(members[other]));
    };
  }

  /** By a graph that the probabilities allow. */
  sampled(random: Random): Spared {
    const [{ members }, { structure, mayCause }] = [this.system, this.grounds];
    const placesOf = (pair: Pair): Pair => [members.indexOf(pair[0]), members.indexOf(pair[1])];
    const arrows: Pair[] = [];
    const parted = structure.hidden
      .filter(({ pair }) => !this.isJoined(pair))
      .filter(({ arrow }) => random.unit() > 2 * arrow)
      .map(({ pair }) => placesOf(pair));
    parted.push(
      ...structure.hidden
        .filter(({ pair }) => this.isJoined(pair) && random.unit() < EVEN)
        .map(({ pair }) => placesOf(pair)),
    );
    for (const link of this.links) {
      const [[from, to], draw, { turns = 0, vanishes = 0 }] = [placesOf(endsOf(link)), random.unit(), link];
      if (draw < turns) arrows.push([to, from]);
      else (draw < turns + vanishes ? parted : arrows).push([from, to]);
    }
    const { parents, children } = relativesOf(members.length, arrows);
    const [order, seen] = [[] as number[], new Set<number>()];
    const place = (member: number): void => {
      if (seen.has(member)) return;
      seen.add(member);
      for (const other of [...[...members.keys()].filter((own) => this.mustPrecede(own, member)), ...parents[member]])
        place(other);
      order.push(member);
    };
    for (const member of random.shuffled(members.keys())) place(member);
    return (cause) => {
      const below = reachable(children, cause);
      const mayFollow = (other: number): boolean =>
        below.has(other) || (mayCause !== undefined && this.reaches[cause].has(members[other]));
      const isParted = (other: number): boolean => parted.some((pair) => pair.includes(cause) && pair.includes(other));
      return order.filter(
        (other, at) => other !== cause && (at < order.indexOf(cause) || !mayFollow(other) || isParted(other)),
      );
    };
  }

  /** The part of the member's innovation that those which it spares do not explain (Sims, 1980). */
  inOrder(dynamics: Dynamics, cause: number, spared: number[]): Shock {
    const weights = this.fitted(dynamics, cause, spared).map((slope) => -slope);
    return this.along(dynamics, cause, weights.fill(1, cause, cause + 1), spared);
  }

  /** The same, unless the member has instruments or is on a loop, which then say what is its own. */
  impactOf(dynamics: Dynamics, cause: number, spared: Spared, random?: Random): Float64Array {
    const [{ members, deviations }, { structure }] = [this.system, this.grounds];
    const instruments = ownInstruments(structure, members[cause]).flatMap((own) =>
      members.includes(own) ? members.indexOf(own) : [],
    );
    const loop = structure.loopOf(members[cause]);
    if (instruments.length === 0 && loop.length === 0) return this.inOrder(dynamics, cause, spared(cause)).impact;
    const beyond = [...members.keys()].filter(
      (other) => instruments.includes(other) || !this.reaches[cause].has(members[other]),
    );
    if (instruments.length > 0)
      return this.along(dynamics, cause, this.fitted(dynamics, cause, instruments), beyond).impact;
    const weights = new Float64Array(members.length).fill(1, cause, cause + 1);
    for (const { child, parent, term, coefficients } of this.loopParts(members[cause])(random)) {
      const other = child === members[cause] && parent.lag === 0 ? members.indexOf(parent.variable) : -1;
      if (other >= 0) weights[other] = (-coefficients[0] * deviations[other]) / (term.unit * deviations[cause]);
    }
    return this.along(dynamics, cause, weights, beyond).impact;
  }

  private loopParts(variable: number): ReturnType<typeof drawnParts> {
    const parts =
      this.loops.get(variable) ??
      drawnParts(this.system.world.straightFits(this.grounds.structure.questionFor(variable)) ?? []);
    this.loops.set(variable, parts);
    return parts;
  }

  private isJoined([a, b]: Pair): boolean {
    const { presentChildren } = this.grounds.structure;
    return reachable(presentChildren, a).has(b) || reachable(presentChildren, b).has(a);
  }

  /** By what the caller knows. */
  private mustPrecede(first: number, second: number): boolean {
    const { members } = this.system;
    return (
      this.grounds.mayCause !== undefined &&
      this.reaches[first].has(members[second]) &&
      !this.reaches[second].has(members[first])
    );
  }

  /** A slope for every member, of the cause's innovation on those of `others`. */
  private fitted({ products }: Dynamics, cause: number, others: number[]): Float64Array {
    const count = this.system.members.length;
    const ridge = Float64Array.from(others, (other) => RIDGE * (products[other * count + other] + 1));
    const { coefficients } = NormalEquations.among(products, others, cause).solve(ridge);
    return new Float64Array(count).map((_, member) => coefficients[others.indexOf(member)] ?? 0);
  }

  /** The shock is a weighted sum of the innovations, and serves as an instrument for the cause. */
  private along({ products }: Dynamics, cause: number, weights: Float64Array, spared: number[]): Shock {
    const { deviations } = this.system;
    const moves = weights.map((_, member) =>
      dot(weights, products.subarray(member * weights.length, (member + 1) * weights.length)),
    );
    const impact = moves.map((move, member) =>
      spared.includes(member) ? 0 : (move * deviations[member]) / (moves[cause] * deviations[cause]) || 0,
    );
    return {
      impact,
      size: deviations[cause] * Math.sqrt(Math.max(0, moves[cause] / products[cause * (weights.length + 1)] || 0)),
    };
  }
}
