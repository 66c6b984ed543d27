import type { Arrow } from "./knowledge/knowledge.js";

/** Each node's parents and children, in the order of the arrows. */
export function relativesOf(count: number, arrows: Iterable<Arrow>): { parents: number[][]; children: number[][] } {
  const [parents, children] = [0, 1].map(() => Array.from({ length: count }, (): number[] => []));
  for (const [source, target] of arrows) {
    parents[target].push(source);
    children[source].push(target);
  }
  return { parents, children };
}

export function arrowsInto(parents: readonly Iterable<number>[]): Arrow[] {
  return parents.flatMap((own, child) => Array.from(own, (parent): Arrow => [parent, child]));
}

/** The nodes with causes before effects (Kahn's algorithm). It lacks those on a cycle, and their descendants. */
export function topologicalOrder(count: number, arrows: Iterable<Arrow>): number[] {
  const { parents, children } = relativesOf(count, arrows);
  const waiting = parents.map((own) => own.length);
  const order = [...waiting.keys()].filter((node) => waiting[node] === 0);
  for (const node of order) for (const child of children[node]) if (--waiting[child] === 0) order.push(child);
  return order;
}

/** One directed cycle among `arrows`, with its first node repeated at the end, if there is any. */
export function findCycle(count: number, arrows: readonly Arrow[]): number[] | undefined {
  const ordered = new Set(topologicalOrder(count, arrows));
  // Every node that is left has a parent that is left, so a walk against the arrows must come round.
  const parentOf = new Map(arrows.filter(([source]) => !ordered.has(source)).map(([from, to]) => [to, from]));
  const walk = new Set([...parentOf.keys()].slice(0, 1));
  let last = -1;
  for (const node of walk) {
    last = parentOf.get(node) ?? node;
    walk.add(last);
  }
  if (last < 0) return undefined;
  const cycle = [...walk].slice([...walk].indexOf(last)).reverse();
  const first = cycle.indexOf(cycle.reduce((least, node) => Math.min(least, node)));
  return [...cycle.slice(first), ...cycle.slice(0, first + 1)];
}

/** `start`, and all that can be reached from it by steps along `next`. */
export function reachable(next: readonly Iterable<number>[], start: number): Set<number> {
  const found = new Set([start]);
  for (const variable of found) for (const other of next[variable]) found.add(other);
  return found;
}

/** Tells whether one node is another, or has a path to it. For many questions that is far quicker than `reachable`. */
export function pathsIn(parents: readonly (readonly number[])[]): (from: number, to: number) => boolean {
  // Nodes on a cycle, and below one, share the last place.
  const places = new Int32Array(parents.length).fill(parents.length);
  for (const [place, node] of topologicalOrder(parents.length, arrowsInto(parents)).entries()) places[node] = place;
  return (from, to) => {
    const above = new Set([to]);
    for (const node of above) {
      if (node === from) return true;
      for (const parent of parents[node]) if (places[parent] >= places[from]) above.add(parent);
    }
    return false;
  };
}
