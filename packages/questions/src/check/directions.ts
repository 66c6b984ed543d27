// The arrows that the data would direct the other way.

import { DECIDED_CONFIDENCE } from "@causeflow/core";
import type { Diagram, DiagramLink, Edge, GivenGraph } from "@causeflow/graph";
import { DIRECTED, isDirected, mergeOpposites, pairName, UNDIRECTED } from "@causeflow/graph";
import type { Claims } from "./claims.js";
import { leadsIn } from "./leads.js";
import type { ReversedArrow } from "./result.js";

/** The arrows within a row whose direction a test can judge: in a loop, or under a hidden cause, it cannot. */
export function judgeable({ links }: Diagram, claims: Claims, measured: ReadonlySet<string>): DiagramLink[] {
  return links.filter(
    ({ source, target, lag, open }) =>
      lag === 0 && !open && measured.has(source) && measured.has(target) && !claims.shareHiddenCause(source, target),
  );
}

/** The graph among the measured variables, with no direction but that of time. */
export function skeletonOf(diagram: Diagram, measured: ReadonlySet<string>): GivenGraph {
  const present = diagram.links.filter(
    ({ source, target, lag }) => lag === 0 && source !== target && measured.has(source) && measured.has(target),
  );
  const leads = leadsIn(diagram, measured);
  return {
    attributes: {},
    nodes: [...new Set([...measured, ...leads.flat()])].map((key) => ({ key, attributes: {} })),
    edges: mergeOpposites([
      ...present.map(({ source, target }) => ({ source, target, marks: UNDIRECTED, attributes: {} })),
      ...leads.map(([source, target]) => ({ source, target, marks: DIRECTED, attributes: {} })),
    ]),
  };
}

/** `found` are the edges of the directed skeleton. */
export function reversedAmong(arrows: readonly DiagramLink[], found: readonly Edge[]): ReversedArrow[] {
  const byPair = new Map(found.filter(isDirected).map((edge) => [pairName(edge.source, edge.target), edge]));
  return arrows
    .flatMap(({ source, target }) => {
      const edge = byPair.get(pairName(source, target));
      return edge?.source === target
        ? [{ source, target, probability: edge.evidence.probability ?? edge.evidence.confidence }]
        : [];
    })
    .filter(({ probability }) => probability >= DECIDED_CONFIDENCE)
    .sort((a, b) => b.probability - a.probability);
}
