// What a graph says of the variables that were measured: which pairs some set of others separates.

import type { Diagram, Parents } from "@causeflow/graph";
import { arrowsInto, minimalSeparators, reachable, relativesOf, Unrolled, withoutLoops } from "@causeflow/graph";

/** Of two variables of the present, by name, and those that part them. */
export interface Statement {
  pair: [string, string];
  given: string[];
}

export class Claims {
  private readonly unrolled: Unrolled;
  /** Without loops. The measured past is given to every test, and so is no cause here. */
  private readonly parents: Parents;
  private readonly children: Parents;
  private readonly descendants = new Map<number, Set<number>>();

  constructor(
    diagram: Diagram,
    private readonly measured: ReadonlySet<string>,
  ) {
    this.unrolled = new Unrolled(diagram);
    const isGiven = (node: number): boolean => {
      const place = this.unrolled.placeAt(node);
      return place !== undefined && place.lag > 0 && measured.has(place.column);
    };
    this.parents = withoutLoops(this.unrolled.parents.map((own) => own.filter((parent) => !isGiven(parent))));
    this.children = relativesOf(this.parents.length, arrowsInto(this.parents)).children;
  }

  /** The parents of either, if they will do, as in the local Markov property; or else a minimal set near `b`. */
  between(a: string, b: string): Statement | undefined {
    const [x, y] = [a, b].map((column) => this.unrolled.at({ column, lag: 0 }));
    const isLocal = (own: number, other: number): boolean =>
      !this.below(own).has(other) &&
      this.parents[own].every((parent) => parent !== other && this.nameOf(parent) !== undefined);
    const locals = [isLocal(y, x) && this.parents[y], isLocal(x, y) && this.parents[x]].filter((set) => set !== false);
    // Where both sets do, so does their union, which leaves neither end any noise but its own.
    const [set] = locals.length > 0 ? [[...new Set(locals.flat())]] : this.separators(y, x);
    return set && { pair: [a, b], given: set.flatMap((node) => this.nameOf(node) ?? []).sort() };
  }

  /** Whether a hidden cause or a loop acts on the variable, as may then its past or any other's. */
  isExposed(column: string): boolean {
    return this.parents[this.unrolled.at({ column, lag: 0 })].some((parent) => this.nameOf(parent) === undefined);
  }

  /** Whether the two have a cause in common that no test can be given. */
  shareHiddenCause(a: string, b: string): boolean {
    const [first, second] = [a, b].map((column) => {
      const found = new Set([this.unrolled.at({ column, lag: 0 })]);
      for (const node of found)
        for (const parent of this.parents[node]) if (this.nameOf(parent) === undefined) found.add(parent);
      return found;
    });
    return [...first].some((node) => second.has(node));
  }

  private separators(x: number, y: number): Iterable<number[]> {
    return minimalSeparators(this.parents, [x, y], (node) => this.nameOf(node) !== undefined);
  }

  private below(node: number): Set<number> {
    const found = this.descendants.get(node) ?? reachable(this.children, node);
    this.descendants.set(node, found);
    return found;
  }

  private nameOf(node: number): string | undefined {
    const place = this.unrolled.placeAt(node);
    return place?.lag === 0 && this.measured.has(place.column) ? place.column : undefined;
  }
}
