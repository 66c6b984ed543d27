import { createRandom } from "@causeflow/numerics";

/** x -> y -> z with uniform noise, and w on its own. */
export function chain(rows = 400) {
  const random = createRandom(5);
  const noise = () => Array.from({ length: rows }, () => random.between(-1, 1));
  const x = noise();
  const y = noise().map((value, row) => 2 * x[row] + value);
  const z = noise().map((value, row) => y[row] + value);
  return { x, y, z, w: noise() };
}

export const arrowsOf = (graph) =>
  graph
    .mapEdges((_key, _attributes, source, target, _from, _to, open) => `${source} ${open ? "--" : "->"} ${target}`)
    .sort();

export const bytesOf = (graph) => JSON.stringify(graph.export());
