// A search's graph, by variable name.

import type { Dataset, Separation } from "@causeflow/core";
import { DIRECTED, type Direction, type Edge, pairKey, UNDIRECTED } from "@causeflow/graph";
import type { Link, Skeleton } from "@causeflow/pc";
import { rounded } from "@causeflow/stage";
import type { SearchState } from "./search.js";
import { searchOf } from "./search.js";

function toEdge({ variables }: Dataset, link: Link, direction?: Direction): Edge {
  const confidence = rounded(direction?.confidence ?? 0.5);
  const [source, target] = direction
    ? [direction.source, direction.target].map((end) => variables[end].name)
    : [link.x, link.y].map((end) => variables[end].name).sort();
  return {
    source,
    target,
    marks: direction ? DIRECTED : UNDIRECTED,
    evidence: {
      ...(direction && { basis: direction.basis }),
      confidence,
      decided: false,
      pValue: link.pValue && rounded(link.pValue),
      strength: link.strength && rounded(link.strength),
      rows: link.rows,
    },
  };
}

/** `refined` holds the `pairKey` of each pair that refinement parted. */
function separationsOf({ variables }: Dataset, skeleton: Skeleton, refined: ReadonlySet<number>): Separation[] {
  const nameOf = (variable: number): string => variables[variable].name;
  return [...skeleton.separations.values()].map(({ x, y, given, pValue }) => ({
    pair: [nameOf(x), nameOf(y)].sort() as [string, string],
    given: given.map(nameOf).sort(),
    pValue: rounded(pValue),
    stage: refined.has(pairKey(x, y)) ? "refinement" : "skeleton",
  }));
}

/** The state with its search's graph. If the search was `stopped`, links that it might yet have dropped are provisional. */
export function withFindings(state: SearchState, stopped = false): SearchState {
  const { dataset, skeleton, graph, verdicts, partedByRefinement } = searchOf(state);
  const edges = [...skeleton.links].map(([key, link]) => {
    const direction = graph?.directions.get(key);
    const edge = toEdge(dataset, link, direction);
    const verdict = direction && verdicts.get(key);
    const method = state.settings.scorer ? "custom" : state.settings.method;
    if (verdict) edge.evidence.test = { method, ...(verdict.flow && { flow: verdict.flow }) };
    return edge;
  });
  const final = !stopped || (graph && (state.settings.stopAfter || !state.settings.refine));
  for (const { evidence } of edges) if (!final && evidence.pValue !== null) evidence.provisional = true;
  return { ...state, edges, separations: separationsOf(dataset, skeleton, partedByRefinement) };
}
