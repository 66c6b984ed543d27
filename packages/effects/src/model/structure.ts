// A graph over the columns of a data set, with what is uncertain about it.
import { reachable } from "@causeflow/graph";

/** A variable, as it was `lag` steps before. */
export interface Input {
  variable: number;
  lag: number;
}

export interface Link {
  source: Input;
  target: number;
  /** Set if it might point the other way. */
  mayTurn?: boolean;
  /** Set if, besides, the way it is written means nothing. */
  undirected?: boolean;
  /** Set if it might be no cause at all. */
  mayVanish?: boolean;
}

export type Pair = readonly [number, number];

export interface Equation {
  child: number;
  parents: readonly Input[];
}

/** What one variable's model is fitted on. */
export interface FamilyQuestion extends Equation {
  /** Ancestors that share a hidden cause with it. Their noise stands in for that cause. */
  partners: readonly Equation[];
  /** Whether the graph says how the past acts. If not, the model allows for it unasked. */
  lagged: boolean;
}

const byInput = (a: Input, b: Input): number => a.variable - b.variable || a.lag - b.lag;

export class Structure {
  readonly parents: Input[][];
  /** At any lag. */
  readonly children: number[][];
  /** Within one row. */
  readonly presentParents: number[][];
  readonly lagged: boolean;

  constructor(
    readonly count: number,
    readonly links: readonly Link[],
    readonly confounded: readonly Pair[] = [],
  ) {
    this.parents = Array.from({ length: count }, () => []);
    this.children = Array.from({ length: count }, () => []);
    for (const { source, target } of links) {
      this.parents[target].push(source);
      this.children[source.variable].push(target);
    }
    this.presentParents = this.parents.map((own) =>
      own.sort(byInput).flatMap(({ variable, lag }) => (lag ? [] : variable)),
    );
    this.lagged = links.some(({ source }) => source.lag > 0);
  }

  questionFor(child: number): FamilyQuestion {
    const others = this.confounded.flatMap(([a, b]) => (a === child ? b : b === child ? a : []));
    const ancestors = others.length > 0 ? reachable(this.presentParents, child) : undefined;
    const partners = others
      .filter((other) => ancestors?.has(other))
      .sort((a, b) => a - b)
      .map((other) => ({ child: other, parents: this.parents[other] }));
    return { child, parents: this.parents[child], partners, lagged: this.lagged };
  }
}
