// The adjustment criterion (Perković et al., 2018), as separation in a moral graph (van der Zander et al., 2019).
import { InputError, parseOptions } from "@causeflow/core";
import * as z from "zod";
import { diagramOf } from "./diagram.js";
import type { GraphInput } from "./given-graph.js";
import { arrowsInto, reachable, relativesOf } from "./order.js";
import { MoralGraph } from "./separation.js";
import { type Parents, Unrolled, withoutLoops } from "./unrolled.js";

const adjustmentOptions = z.strictObject({
  /** Nodes that were not measured, and so cannot be adjusted for. */
  hidden: z.array(z.string()).default([]),
  /** The most sets to list, as their number can grow exponentially. */
  limit: z.int().min(1).default(100),
});

export type AdjustmentOptions = z.input<typeof adjustmentOptions>;

/** The sets of allowed nodes that part `x` from `y` and have none to spare, nearest to `x` first (Kloks and Kratsch, 1998). */
export function* minimalSeparators(
  parents: Parents,
  [x, y]: readonly [number, number],
  isAllowed: (node: number) => boolean,
): Generator<number[]> {
  const moral = new MoralGraph(parents, [x, y]);
  const found = new Map<string, number[]>();
  const stepPast = (node: number, set: readonly number[]): void => {
    const stops = new Set([...set, ...moral.border([node], (other) => other === x || other === y || isAllowed(other))]);
    if (stops.has(y)) return;
    const next = moral.border([y], (other) => stops.has(other));
    found.set(`${next}`, next);
  };
  stepPast(x, []);
  for (const set of found.values()) {
    yield set;
    for (const node of set) stepPast(node, set);
  }
}

/**
 * The minimal sets to adjust for, to estimate the total effect of `cause` on `outcome`; smallest first.
 * `[[]]` means that none is needed, and `[]` that no adjustment will do.
 */
export function adjustmentSets(
  graph: GraphInput,
  cause: string,
  outcome: string,
  options?: AdjustmentOptions,
): string[][] {
  const { hidden, limit } = parseOptions(adjustmentOptions, options);
  const unrolled = new Unrolled(diagramOf(graph), [cause, outcome, ...hidden]);
  const [x, y] = [unrolled.nodeOf(cause), unrolled.nodeOf(outcome)];
  if (x === y) throw new InputError("The cause and the outcome must differ.");
  const { parents, open } = unrolled;

  // An open edge may point either way, and a causal path never returns to the cause.
  const possible = [...arrowsInto(parents), ...open].filter(([, target]) => target !== x);
  const { parents: above, children: below } = relativesOf(parents.length, possible);
  const leading = reachable(above, y);
  const firstSteps = below[x].filter((node) => leading.has(node));
  if (open.some(([end, other]) => end === x && leading.has(other))) return [];
  const forbidden = new Set(firstSteps.flatMap((node) => [...reachable(below, node)]));
  const backDoors = parents.map((own, node) => own.filter((parent) => parent !== x || !firstSteps.includes(node)));

  const unmeasured = new Set(hidden.map((name) => unrolled.placeAt(unrolled.nodeOf(name))?.column));
  const isAllowed = (node: number): boolean => {
    const place = unrolled.placeAt(node);
    return place !== undefined && !unmeasured.has(place.column) && !forbidden.has(node);
  };
  const sets: string[][] = [];
  for (const set of minimalSeparators(withoutLoops(backDoors), [x, y], isAllowed)) {
    const places = set.flatMap((node) => unrolled.placeAt(node) ?? []);
    if (sets.push(places.map((place) => unrolled.nameOf(place)).sort()) === limit) break;
  }
  return sets.sort((a, b) => a.length - b.length || (`${a}` < `${b}` ? -1 : 1));
}
