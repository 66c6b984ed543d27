// Graphs. Nodes are numbered in causal order, and each has the list of its parents.

import type { Random } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, repeated, spanning, weighted } from "./draws.js";

export type Wiring = number[][];

const SHAPES = { random: 5, hubs: 2.5, sensors: 1.2, line: 1.3 };

export function wire(
  random: Random,
  nodes: number,
  shape = weighted(random, SHAPES),
  density = spanning(random, 0.7, 2.3),
): Wiring {
  const parents: Wiring = repeated(nodes, () => []);
  const wanted = Math.max(1, Math.min(Math.round(density * nodes), Math.round(0.35 * nodes * (nodes - 1))));
  const inputs = Math.max(1, Math.round(nodes * random.between(0.2, 0.6)));
  const loyalty = random.between(0.5, 0.9);
  const shortcuts = drawOne(random, [0, 0, shape === "hubs" ? 0.5 : 0.2]);
  const picked: number[] = [];
  const pairOf = (): number[] => {
    const [low, high] = [random.below(nodes), random.below(nodes)].sort((a, b) => a - b);
    // A cause that also acts through a go-between, as many regulators do.
    const above = parents[high].flatMap((parent) => parents[parent]);
    if (above.length > 0 && chance(random, shortcuts)) return [drawOne(random, above), high];
    if (shape === "sensors") return [random.below(inputs), inputs + random.below(nodes - inputs)];
    if (shape === "line") return [low, low + 1 + Math.floor(-Math.log(random.unit()) * 1.5)];
    if (shape === "hubs")
      return [
        picked.length > 0 && chance(random, loyalty) ? drawOne(random, picked) : Math.floor(low * random.unit()),
        random.below(nodes),
      ];
    return [low, high];
  };
  for (let tries = 0; picked.length < wanted && tries < 20 * wanted; tries++) {
    const [source, target] = pairOf();
    if (source >= target || target >= nodes || parents[target].includes(source)) continue;
    parents[target].push(source);
    picked.push(source);
  }
  return parents;
}

/** Adds arrows back to a parent, a grandparent or beyond. */
export function closeLoops(random: Random, parents: Wiring, count: number): void {
  const effects = [...parents.keys()].filter((node) => parents[node].length > 0);
  const forward = parents.map((own) => [...own]);
  for (let loop = 0; loop < count && effects.length > 0; loop++) {
    const source = drawOne(random, effects);
    let target = drawOne(random, forward[source]);
    while (forward[target].length > 0 && chance(random, 0.4)) target = drawOne(random, forward[target]);
    if (!parents[target].includes(source)) parents[target].push(source);
  }
}

/** The same graph with further root nodes in front, each a cause of these nodes. */
export function withRoots(parents: Wiring, reached: readonly (readonly number[])[]): Wiring {
  const moved = parents.map((own, node) => [
    ...own.map((parent) => parent + reached.length),
    ...reached.flatMap((children, root) => (children.includes(node) ? root : [])),
  ]);
  return [...reached.map(() => []), ...moved];
}
