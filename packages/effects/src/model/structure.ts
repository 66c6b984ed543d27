// A graph over the columns of a data set, with what is uncertain about it.
import { arrowsInto, pathsIn, reachable, relativesOf, topologicalOrder } from "@causeflow/graph";

/** A variable, as it was `lag` steps before. */
export interface Input {
  variable: number;
  lag: number;
}

export interface Link {
  source: Input;
  target: number;
  /** The chance that it points the other way. */
  turns?: number;
  /** The chance that it is no cause at all. */
  vanishes?: number;
  /** Set if the way it is written means nothing. */
  undirected?: boolean;
  /** Set if the caller vouches for it. */
  given?: boolean;
}

export type Pair = readonly [number, number];

/** Two variables that a hidden cause acts on. */
export interface Hidden {
  pair: Pair;
  /** The chance, each way, that an arrow was taken for that cause. */
  arrow: number;
}

export interface Equation {
  child: number;
  parents: readonly Input[];
}

/** What one variable's model is fitted on. */
export interface FamilyQuestion extends Equation {
  /** Earlier causes that share a hidden cause with it. Their noise stands in for that cause. */
  partners: readonly Equation[];
  /** Whether the graph says how the past acts. If not, the model allows for it unasked. */
  lagged: boolean;
  /** The parents whose slopes must come from instruments, each with its own. */
  instrumented: readonly { cause: number; instruments: readonly number[] }[];
}

export interface MechanismQuestion extends FamilyQuestion {
  /** The equations of the loop that it is on, and the members that come to rest with it. The others are held. */
  loop?: { members: readonly FamilyQuestion[]; free: readonly number[] };
}

/** What a change is followed along. */
export interface Flow {
  count: number;
  parents: readonly (readonly Input[])[];
  lagged: boolean;
  questionFor(child: number): MechanismQuestion;
}

export const now = (variable: number): Input => ({ variable, lag: 0 });
export const byInput = (a: Input, b: Input): number => a.variable - b.variable || a.lag - b.lag;
export const endsOf = ({ source, target }: Link): Pair => [source.variable, target];
export const presentAmong = (inputs: readonly Input[]): number[] =>
  inputs.flatMap(({ variable, lag }) => (lag ? [] : variable));

export function distinctInputs(inputs: readonly Input[]): Input[] {
  return inputs.toSorted(byInput).filter((input, at, all) => at === 0 || byInput(input, all[at - 1]) !== 0);
}

export class Structure implements Flow {
  readonly parents: Input[][];
  /** At any lag. */
  readonly children: number[][];
  /** Within one row. */
  readonly presentParents: number[][];
  readonly presentChildren: number[][];
  readonly lagged: boolean;
  private loops?: Map<number, number[]>;
  private partners?: number[][];
  private movers?: number[][];
  private paths?: (from: number, to: number) => boolean;

  constructor(
    readonly count: number,
    readonly links: readonly Link[],
    readonly hidden: readonly Hidden[] = [],
    /** Each instrument that was named, and the variable that it moves. */
    readonly instruments: readonly Pair[] = [],
  ) {
    this.parents = Array.from({ length: count }, () => []);
    [this.children, this.presentChildren] = [0, 1].map(() => Array.from({ length: count }, () => []));
    for (const { source, target } of links) {
      this.parents[target].push(source);
      this.children[source.variable].push(target);
      if (source.lag === 0) this.presentChildren[source.variable].push(target);
    }
    this.presentParents = this.parents.map((own) => presentAmong(own.sort(byInput)));
    this.lagged = links.some(({ source }) => source.lag > 0);
  }

  with(links: readonly Link[], hidden = this.hidden): Structure {
    return new Structure(this.count, links, hidden, this.instruments);
  }

  /** All that both move this variable and are moved by it within one row, with itself; or none. */
  loopOf(variable: number): number[] {
    this.loops ??= this.findLoops();
    return this.loops.get(variable) ?? [];
  }

  partnersOf(variable: number): readonly number[] {
    this.partners ??= relativesOf(
      this.count,
      this.hidden.flatMap(({ pair: [a, b] }): Pair[] => [
        [a, b],
        [b, a],
      ]),
    ).children;
    return this.partners[variable];
  }

  instrumentsOf(variable: number): readonly number[] {
    this.movers ??= relativesOf(this.count, this.instruments).parents;
    return this.movers[variable];
  }

  /** The parents that share a hidden cause with the child, and have no instrument to part the two. */
  entangledWith(child: number): number[] {
    const partners = this.partnersOf(child);
    const parents = this.presentParents[child].filter((parent) => partners.includes(parent));
    return parents.filter((parent) => this.instrumentsFor(parent, child).length === 0);
  }

  questionFor(child: number): MechanismQuestion {
    const members = this.loopOf(child).map((member) => this.familyQuestion(member));
    return { ...this.familyQuestion(child), ...(members.length > 0 && { loop: { members, free: [child] } }) };
  }

  private familyQuestion(child: number): FamilyQuestion {
    const [others, own] = [this.partnersOf(child), this.presentParents[child]];
    const partners = others
      .filter((other) => !own.includes(other) && this.leads(other, child) && !this.loopOf(child).includes(other))
      .sort((a, b) => a - b)
      .map((other) => ({ child: other, parents: this.parents[other] }));
    const instrumented = own
      .map((cause) => ({ cause, instruments: this.instrumentsFor(cause, child) }))
      .filter(({ instruments }) => instruments.length > 0);
    return { child, parents: this.parents[child], partners, lagged: this.lagged, instrumented };
  }

  /** Those that were named; or under a hidden cause, the cause's parents that have no other way to the child's noise. */
  private instrumentsFor(cause: number, child: number): number[] {
    const isApart = (other: number): boolean => other !== child && !this.presentParents[child].includes(other);
    const [named, partners] = [this.instrumentsOf(cause).filter(isApart), this.partnersOf(child)];
    if (named.length > 0 || !partners.includes(cause)) return named;
    const isTainted = (other: number): boolean => [child, ...partners].some((variable) => this.leads(variable, other));
    return this.presentParents[cause].filter((other) => isApart(other) && !isTainted(other));
  }

  private leads(from: number, to: number): boolean {
    this.paths ??= pathsIn(this.presentParents);
    return this.paths(from, to);
  }

  private findLoops(): Map<number, number[]> {
    const ordered = new Set(topologicalOrder(this.count, arrowsInto(this.presentParents)));
    const loops = new Map<number, number[]>();
    for (const variable of this.parents.keys()) {
      if (ordered.has(variable) || loops.has(variable)) continue;
      const above = reachable(this.presentParents, variable);
      const members = [...reachable(this.presentChildren, variable)].filter((other) => above.has(other));
      if (members.length > 1) for (const member of members.sort((a, b) => a - b)) loops.set(member, members);
    }
    return loops;
  }
}
