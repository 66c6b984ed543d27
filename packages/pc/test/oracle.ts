// Random DAGs as lists of parents, and slow, plain answers about them.
import { createRandom } from "@causeflow/numerics";

export function randomDag(seed, size) {
  const random = createRandom(seed);
  const density = random.between(0.15, 0.75);
  const order = random.shuffled(Array(size).keys());
  return Array.from({ length: size }, (_, child) =>
    order.slice(0, order.indexOf(child)).filter(() => random.unit() < density),
  );
}

export const arrowsOf = (dag) => dag.flatMap((parents, child) => parents.map((parent) => [parent, child]));

/** Lauritzen's criterion: separation in the moral graph of the ancestors. */
export function dSeparated(dag, { x, y, given }) {
  const ancestors = new Set([x, y, ...given]);
  for (const member of ancestors) for (const parent of dag[member]) ancestors.add(parent);
  const families = [...ancestors].map((child) => [child, ...dag[child]]);
  const reached = new Set([x]);
  for (const member of reached) {
    for (const other of families.filter((family) => family.includes(member)).flat())
      if (!given.includes(other)) reached.add(other);
  }
  return !reached.has(y);
}

function* orders(items) {
  if (items.length === 0) yield [];
  for (const [at, first] of items.entries()) for (const rest of orders(items.toSpliced(at, 1))) yield [first, ...rest];
}

/** The arrows shared by every DAG with the same skeleton and colliders that has the `known` arrows too. */
export function compelledArrows(dag, known = []) {
  const arrows = arrowsOf(dag);
  const linked = (a, b) => dag[a].includes(b) || dag[b].includes(a);
  const variables = [...dag.keys()];
  const triples = variables.flatMap((m) =>
    variables.flatMap((a) =>
      variables.filter((b) => a < b && linked(a, m) && linked(b, m) && !linked(a, b)).map((b) => [a, m, b]),
    ),
  );
  let shared = arrows;
  for (const place of orders(variables)) {
    const before = ([a, b]) => place[a] < place[b];
    const sameColliders = triples.every(
      ([a, m, b]) => (place[a] < place[m] && place[b] < place[m]) === (dag[m].includes(a) && dag[m].includes(b)),
    );
    if (sameColliders && known.every(before)) shared = shared.filter(before);
  }
  return shared;
}
