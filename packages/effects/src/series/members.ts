// Which series a vector autoregression holds, and which pasts each is given.

import { present } from "@causeflow/core";
import { reachable } from "@causeflow/graph";
import type { Grounds } from "../model/grounds.js";
import { withinReach } from "../model/grounds.js";
import { hasOrder } from "../model/readings.js";
import type { Input } from "../model/structure.js";
import { distinctInputs, now } from "../model/structure.js";

/** The most series that are all given to each other's equations, and the most columns that those may come to. */
export const MAX_CORE = 12;
const MAX_COLUMNS = 120;
const ROWS_PER_COLUMN = 4;
/** A series with more gaps than this would cost the others too many rows. */
const MAX_GAPS = 0.05;

export interface Members {
  /** The series that a shock is followed through. */
  members: number[];
  /** For each, the pasts that its forecast rests on. */
  inputs: Input[][];
}

/** The series that were asked about, and as many others as the rows can bear, the nearest in the graph first. */
function coreOf(
  { structure, worlds: [{ readings, dataset }] }: Grounds,
  asked: readonly number[],
  depth: number,
): number[] {
  const nearest = new Set(asked);
  for (const variable of nearest) {
    for (const other of [...structure.parents[variable].map((own) => own.variable), ...structure.children[variable]])
      nearest.add(other);
  }
  const isFull = (variable: number): boolean =>
    present(readings.values(now(variable))).length >= (1 - MAX_GAPS) * dataset.rows;
  const others = [...new Set([...nearest, ...structure.parents.keys()])].filter(
    (variable) => !asked.includes(variable) && isFull(variable),
  );
  const most = Math.min(MAX_CORE, Math.min(MAX_COLUMNS, dataset.rows / ROWS_PER_COLUMN) / depth);
  return [...asked, ...others.slice(0, Math.max(0, most - asked.length))];
}

/** A lead that the search missed is not known to be absent, so all pasts of the core are given wherever they may act. */
export function membersOf(grounds: Grounds, asked: readonly number[], depth: number): Members {
  const {
    structure,
    mayCause,
    worlds: [{ dataset }],
  } = grounds;
  const isQuantity = (variable: number): boolean => hasOrder(dataset.variables[variable]);
  const core = mayCause
    ? coreOf(
        grounds,
        asked.toSorted((a, b) => a - b),
        depth,
      ).filter(isQuantity)
    : [];
  const sources = structure.parents.map((own) => own.map(({ variable }) => variable));
  const [below, above] = [structure.children, sources].map(
    (next) => new Set(asked.flatMap((variable) => [...reachable(next, variable)])),
  );
  const beside = asked.flatMap((variable) => [
    ...structure.presentParents[variable],
    ...structure.partnersOf(variable),
    ...structure.instrumentsOf(variable),
  ]);
  const members = [...new Set([...asked, ...core, ...beside, ...[...below].filter((variable) => above.has(variable))])]
    .filter(isQuantity)
    .sort((a, b) => a - b);
  const pasts = core.flatMap((variable) => Array.from({ length: depth }, (_, at) => ({ variable, lag: at + 1 })));
  const reaches = members.map((member) => withinReach(grounds, member));
  const inputs = members.map((member) => {
    const found = [...reachable(structure.presentParents, member)].flatMap((variable) => structure.parents[variable]);
    const ways = members.filter((_, at) => reaches[at].has(member));
    const possible = pasts.filter((past) => ways.some((way) => mayCause?.(past, way)));
    return distinctInputs([...found.filter(({ lag }) => lag > 0), ...possible]);
  });
  return { members, inputs };
}
