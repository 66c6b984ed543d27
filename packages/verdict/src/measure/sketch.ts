import type { Arrow, Edge, Knowledge } from "@causeflow/graph";
import { ascending, isDirected, pairKey, relativesOf, topologicalOrder } from "@causeflow/graph";
import { MAX_PARENTS } from "@causeflow/mechanisms";
import { knowledgeAmong } from "@causeflow/search";
import type { State } from "@causeflow/stage";

/** The graph that the search has proposed, by position in its data set. */
export class Sketch {
  readonly names: string[];
  readonly knowledge: Knowledge;
  /** Each edge between two variables, from its source to its target. */
  readonly links = new Map<Edge, Arrow>();
  /** The near misses that earlier stages have put forward. */
  readonly misses = new Map<Edge, Arrow>();
  /** Strongest first. */
  readonly neighbours: number[][];
  readonly parents: number[][];
  readonly children: number[][];
  /** Each variable's place in a causal order. */
  readonly places: number[] = [];
  private readonly linked = new Set<number>();

  constructor(state: State) {
    this.names = state.dataset.variables.map(({ name }) => name);
    this.knowledge = knowledgeAmong(state);
    this.neighbours = this.names.map(() => []);
    const positions = new Map(this.names.map((name, at) => [name, at]));
    const placed = state.edges.flatMap((edge) => {
      const [source, target] = [positions.get(edge.source), positions.get(edge.target)];
      return source === undefined || target === undefined ? [] : [{ edge, source, target }];
    });
    const strength = ({ edge }: (typeof placed)[number]): number => edge.evidence.strength ?? 0;
    placed.sort((a, b) => strength(b) - strength(a) || pairKey(a.source, a.target) - pairKey(b.source, b.target));
    for (const { edge, source, target } of placed) {
      if (edge.missed) {
        this.misses.set(edge, [source, target]);
        continue;
      }
      this.links.set(edge, isDirected(edge) || source < target ? [source, target] : [target, source]);
      this.linked.add(pairKey(source, target));
      this.neighbours[source].push(target);
      this.neighbours[target].push(source);
    }
    const arrows = [...this.links].flatMap(([edge, arrow]) => (isDirected(edge) ? [arrow] : []));
    ({ parents: this.parents, children: this.children } = relativesOf(this.names.length, arrows));
    for (const [place, variable] of topologicalOrder(this.names.length, arrows).entries())
      this.places[variable] = place;
  }

  areLinked(a: number, b: number): boolean {
    return this.linked.has(pairKey(a, b));
  }

  /** A variable's strongest parents but `without`, in ascending order. */
  parentsOf(child: number, without = -1): number[] {
    return ascending(this.parents[child].slice(0, MAX_PARENTS).filter((parent) => parent !== without));
  }

  /** The way that a new link would point: as the knowledge allows, or else along the order. Undefined if neither is allowed. */
  wayOf(a: number, b: number): Arrow | undefined {
    const ways: Arrow[] =
      this.places[a] < this.places[b]
        ? [
            [a, b],
            [b, a],
          ]
        : [
            [b, a],
            [a, b],
          ];
    return ways.find((way) => !this.knowledge.forbids(...way));
  }
}
