// d-separation, by Lauritzen's criterion: plain separation in the moral graph of the ancestors.
import { InputError, quoted } from "@causeflow/core";
import { diagramOf } from "./diagram.js";
import type { GraphInput } from "./given-graph.js";
import { type Parents, Unrolled, withoutLoops } from "./unrolled.js";

/** The moral graph of some nodes' ancestors, in which each family is a clique. */
export class MoralGraph {
  private readonly families = new Map<number, (readonly number[])[]>();

  constructor(parents: Parents, nodes: readonly number[]) {
    for (const node of nodes) this.families.set(node, []);
    for (const child of this.families.keys()) {
      const family = [child, ...parents[child]];
      for (const member of family) this.families.get(member)?.push(family) ?? this.families.set(member, [family]);
    }
  }

  /** The nodes at which walks from `starts` first meet a stop. */
  border(starts: readonly number[], isStop: (node: number) => boolean): number[] {
    const [reached, walked, stops] = [new Set(starts), new Set<unknown>(), new Set<number>()];
    for (const node of reached) {
      for (const family of this.families.get(node) ?? []) {
        if (walked.has(family)) continue;
        walked.add(family);
        for (const member of family) if (!reached.has(member)) (isStop(member) ? stops : reached).add(member);
      }
    }
    return [...stops].sort((a, b) => a - b);
  }
}

/** In a graph without loops. */
function areSeparated(
  parents: Parents,
  xs: readonly number[],
  ys: readonly number[],
  given: readonly number[],
): boolean {
  const stops = new Set([...ys, ...given]);
  const met = new MoralGraph(parents, [...xs, ...stops]).border(xs, (node) => stops.has(node));
  return !met.some((node) => ys.includes(node));
}

/**
 * Whether the graph says that `x` and `y`, each a name or several, are independent given some others. Confounded
 * pairs, factors, loops and lags count, and a lagged arrow holds at every step of the past.
 */
export function dSeparated(
  graph: GraphInput,
  x: string | readonly string[],
  y: string | readonly string[],
  given: string | readonly string[] = [],
): boolean {
  const sets = [x, y, given].map((names) => [...new Set([names].flat())]);
  const twice = sets.flat().find((name, at, all) => all.indexOf(name) < at);
  if (twice !== undefined) throw new InputError(`${quoted(twice)} is in more than one of the three sets.`);
  const unrolled = new Unrolled(diagramOf(graph), sets.flat());
  const [xs, ys, held] = sets.map((names) => names.map((name) => unrolled.nodeOf(name)));
  return areSeparated(withoutLoops(unrolled.parents), xs, ys, held);
}
