// A world's search, as examples for the verdict.

import { InputError } from "@causeflow/core";
import type { GivenGraph } from "@causeflow/graph";
import { UNDIRECTED } from "@causeflow/graph";
import { createRandom } from "@causeflow/numerics";
import { docketIn } from "@causeflow/pipeline";
import { NODE_HOST } from "@causeflow/runtime-node";
import type { Docket, Dossier, Outcome } from "@causeflow/verdict";
import { OUTCOMES, possibleUnder } from "@causeflow/verdict";
import type { WorldName } from "./worlds/index.js";
import { numberOf, worldOf } from "./worlds/index.js";
import type { World } from "./worlds/world.js";

export interface Searched extends Dossier {
  /** What is so of each pair; null where the knowledge leaves nothing to learn. */
  outcomes: (Outcome | null)[];
}

/** A few worlds go to `orient`, with their true links and a false one now and then. */
const ORIENTED_EVERY = 40;

function skeletonOf({ columns, truth }: World): GivenGraph {
  const names = Object.keys(columns);
  const edges = names.flatMap((source, at) =>
    names
      .slice(0, at)
      .flatMap((target) =>
        /ward|both/.test(truth.outcomeOf(source, target, 0))
          ? [{ source, target, marks: UNDIRECTED, attributes: {} }]
          : [],
      ),
  );
  return { attributes: {}, nodes: names.map((key) => ({ key, attributes: {} })), edges };
}

/** The table of a world, with its rows in a random order unless they are in time. */
export function tableOfWorld({ columns, labels, options }: World): Record<string, ArrayLike<number | string>> {
  const all = { ...labels, ...columns };
  if ("lags" in options) return all;
  const order = createRandom(0).shuffled(Object.values(columns)[0].keys());
  return Object.fromEntries(Object.entries(all).map(([name, values]) => [name, order.map((row) => values[row])]));
}

/** A node's column, and its lag. */
export function timeOf(node: string): [column: string, lag: number] {
  const [column, lag = 0] = node.split("_lag");
  return [column, Number(lag)];
}

export async function searchWorld(name: WorldName): Promise<Searched> {
  const world = worldOf(name);
  const isOriented = numberOf(name) % ORIENTED_EVERY === 0 && Object.keys(world.options).length === 0;
  const { cases, dossier } = await docketIn(
    tableOfWorld(world),
    { ...world.options, workers: 1 },
    NODE_HOST,
    isOriented ? skeletonOf(world) : undefined,
  ).catch((error): Docket => {
    // The product refuses some worlds, as it would a user's table.
    if (error instanceof InputError) return { cases: [], dossier: { table: {}, columns: [], pairs: [] } };
    throw error;
  });
  const outcomes = cases.map(({ record: { ends }, allowed }) => {
    const [source, lag] = timeOf(ends[0]);
    const outcome = world.truth.outcomeOf(source, ends[1], lag);
    // Under a regulators' list, or tiers, a loop has only one of its arrows to show.
    const seen =
      outcome === "bothWays" && allowed.forward !== allowed.backward
        ? allowed.forward
          ? "forward"
          : "backward"
        : outcome;
    const possible = possibleUnder(allowed);
    return possible[OUTCOMES.indexOf(seen)] && (allowed.unlinked || allowed.forward === allowed.backward) ? seen : null;
  });
  return { ...dossier, outcomes };
}
