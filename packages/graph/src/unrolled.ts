// A diagram as a plain graph of arrows: its past unrolled, its hidden causes as nodes, and its open edges directed.
import { InputError, quoted, sum } from "@causeflow/core";
import { type Diagram, laggedName, type Place, placeNamed } from "./diagram.js";
import type { Arrow } from "./knowledge/knowledge.js";
import { arrowsInto, reachable, relativesOf, topologicalOrder } from "./order.js";

export type Parents = readonly (readonly number[])[];

/** The past is cut off where it would take more nodes than this. */
const MOST_UNROLLED = 20_000;

/**
 * A CPDAG's open edges hide no collider, so any order without one will do, and maximum cardinality search finds it
 * (Tarjan and Yannakakis, 1984). Open edges that no CPDAG could have are taken to act both ways, which claims least.
 */
function directOpen(parents: Parents, open: readonly Arrow[]): Arrow[] {
  const { children: near } = relativesOf(parents.length, [...open, ...open.map(([a, b]): Arrow => [b, a])]);
  const waiting = new Set(open.flat().sort((a, b) => a - b));
  const causesOf = (node: number): string => `${[...new Set(parents[node])].sort()}`;
  const arrows: Arrow[] = [];
  for (const first of waiting) {
    const members = [...reachable(near, first)].sort((a, b) => a - b);
    const earlier = (node: number): number[] => near[node].filter((other) => !waiting.has(other));
    const directed: Arrow[] = [];
    let isCpdag = members.every((node) => causesOf(node) === causesOf(first));
    for (const _ of members) {
      const next = members
        .filter((node) => waiting.has(node))
        .reduce((best, node) => (earlier(node).length > earlier(best).length ? node : best));
      const causes = earlier(next);
      isCpdag &&= causes.every((a) => causes.every((b) => a === b || near[a].includes(b)));
      directed.push(...causes.map((cause): Arrow => [cause, next]));
      waiting.delete(next);
    }
    arrows.push(...directed, ...(isCpdag ? [] : directed.map(([a, b]): Arrow => [b, a])));
  }
  return arrows;
}

/**
 * Each loop becomes one hidden node, which takes the loop's causes and drives its members. Separation in the result is
 * sigma-separation (Forré and Mooij, 2017), which holds whether or not the loop is linear.
 */
export function withoutLoops(parents: Parents): Parents {
  const arrows = arrowsInto(parents);
  const { children } = relativesOf(parents.length, arrows);
  const settled = new Set([
    ...topologicalOrder(parents.length, arrows),
    ...topologicalOrder(parents.length, arrowsInto(children)),
  ]);
  const result = [...parents];
  for (const node of parents.keys()) {
    if (settled.has(node)) continue;
    const below = reachable(children, node);
    const loop = new Set([...reachable(parents, node)].filter((other) => below.has(other)));
    if (loop.size === 1) continue;
    const hub = result.push([...loop].flatMap((member) => parents[member]).filter((cause) => !loop.has(cause))) - 1;
    for (const member of loop) {
      result[member] = [hub];
      settled.add(member);
    }
  }
  return result;
}

/** Every series at every lag, the present first, and then the hidden causes. */
export class Unrolled {
  /** With loops, if the diagram has any. */
  readonly parents: Parents;
  /** The open edges as drawn, each both ways. */
  readonly open: Arrow[];
  private readonly positions: Map<string, number>;
  private readonly steps: number;

  /** `asked` are names that may lie further back than any node. */
  constructor(
    private readonly diagram: Diagram,
    asked: readonly string[] = [],
  ) {
    const { columns, links, confounded, factors, places } = diagram;
    this.positions = new Map(columns.map((column, at) => [column, at]));
    const lags = [...links, ...confounded.flat()].map(({ lag }) => lag);
    const named = [...places.values(), ...asked.map((name) => this.placeOf(name))].map(({ lag }) => lag);
    const deepest = [...lags, ...named].reduce((most, lag) => Math.max(most, lag), 0);
    // A common cause is reached along two chains of lagged arrows.
    const reach = 2 * sum(lags);
    this.steps = 1 + 2 * deepest + Math.min(reach, Math.floor(MOST_UNROLLED / Math.max(1, columns.length)));

    const count = columns.length * this.steps;
    const now = (column: string): number => this.at({ column, lag: 0 });
    const repeated = <Nodes extends readonly number[]>(nodes: Nodes): Nodes[] =>
      Array.from({ length: this.steps }, (_, step) => nodes.map((node) => node + step * columns.length) as never);
    const arrowsOf = (open: boolean): Arrow[] =>
      links
        .filter((link) => link.open === open)
        .map(({ source, target, lag }): Arrow => [this.at({ column: source, lag }), now(target)])
        .filter(([source, target]) => source !== target);
    const [drawn, open] = [arrowsOf(false), arrowsOf(true)];
    const arrows = [...drawn, ...directOpen(relativesOf(count, drawn).parents, open)];
    const { parents } = relativesOf(
      count,
      arrows.flatMap(repeated).filter(([source]) => source < count),
    );
    for (const effects of [...confounded, ...factors]) {
      const latest = effects.reduce((least, { lag }) => Math.min(least, lag), deepest);
      for (const nodes of repeated(effects.map(({ column, lag }) => this.at({ column, lag: lag - latest })))) {
        const cause = parents.push([]) - 1;
        for (const node of nodes) if (node < count) parents[node].push(cause);
      }
    }
    this.parents = parents.map((own) => [...new Set(own)]);
    this.open = [...open, ...open.map(([a, b]): Arrow => [b, a])].flatMap(repeated);
  }

  at({ column, lag }: Place): number {
    const position = this.positions.get(column);
    if (position === undefined) throw new InputError(`The graph has no node ${quoted(column)}.`);
    return lag * this.positions.size + position;
  }

  nodeOf(name: string): number {
    return this.at(this.placeOf(name));
  }

  /** Nothing for a hidden cause. */
  placeAt(node: number): Place | undefined {
    const { columns } = this.diagram;
    const lag = Math.floor(node / columns.length);
    return lag < this.steps ? { column: columns[node % columns.length], lag } : undefined;
  }

  /** The graph's own name for a place, if it has one. */
  nameOf({ column, lag }: Place): string {
    const own = [...this.diagram.places].find(([, place]) => place.column === column && place.lag === lag);
    return own?.[0] ?? laggedName(column, lag);
  }

  private placeOf(name: string): Place {
    return this.diagram.places.get(name) ?? placeNamed(name, (column) => this.positions.has(column));
  }
}
