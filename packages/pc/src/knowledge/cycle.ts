import type { Arrow } from "../knowledge.js";

/** One directed cycle among `arrows`, with its first node repeated at the end, if there is any. */
export function findCycle(count: number, arrows: readonly Arrow[]): number[] | undefined {
  const unexplored = Array.from({ length: count }, (): number[] => []);
  for (const [source, target] of arrows) unexplored[source].push(target);
  const onPath = new Uint8Array(count);
  for (let root = 0; root < count; root++) {
    const path = [root];
    while (path.length > 0) {
      const last = path[path.length - 1];
      const next = unexplored[last].pop();
      onPath[last] = next === undefined ? 0 : 1;
      if (next === undefined) path.pop();
      else if (onPath[next]) return [...path.slice(path.indexOf(next)), next];
      else path.push(next);
    }
  }
  return undefined;
}
