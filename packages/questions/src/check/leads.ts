// The links from the past, by the search for leads that `discover` runs, beside the graph's own links within a row.

import type { Diagram } from "@causeflow/graph";
import { DIRECTED, GIVEN, laggedName, pairName, UNDIRECTED, UNTESTED } from "@causeflow/graph";
import type { State } from "@causeflow/stage";
import { rounded } from "@causeflow/stage";
import { qValuesOf } from "../significance.js";
import type { Claims } from "./claims.js";
import type { MissingLink, UnsupportedLink } from "./result.js";

export interface LeadCheck {
  tested: number;
  missing: MissingLink[];
  /** Each of the graph's leads, with its p-value. */
  drawn: UnsupportedLink[];
}

export const leadsIn = ({ links }: Diagram, measured: ReadonlySet<string>): [string, string][] =>
  links
    .filter(({ source, target, lag }) => lag > 0 && measured.has(source) && measured.has(target))
    .map(({ source, target, lag }) => [laggedName(source, lag), target]);

/** The state from which leads are looked for: with the graph's links within a row, and the missing ones. */
export function withLinks(state: State, { links }: Diagram, missing: readonly MissingLink[]): State {
  const evidence = { ...GIVEN, ...UNTESTED };
  const edges = [
    ...links
      .filter(({ lag, source, target }) => lag === 0 && source !== target)
      .map(({ source, target, open }) => ({ source, target, marks: open ? UNDIRECTED : DIRECTED, evidence })),
    ...missing.map(({ pair: [source, target] }) => ({ source, target, marks: UNDIRECTED, evidence })),
  ];
  return { ...state, edges };
}

/** Every series' own past is accounted for, so a graph need not draw it. */
export function checkLeads(
  { edges, nodes }: State,
  diagram: Diagram,
  claims: Claims,
  measured: ReadonlySet<string>,
  alpha: number,
): LeadCheck {
  const drawn = leadsIn(diagram, measured);
  const keys = new Set(drawn.map((ends) => pairName(...ends)));
  const copies = new Map(
    nodes.filter(({ lag, column }) => lag > 0 && measured.has(column)).map(({ name, column }) => [name, column]),
  );
  const isClaimed = (source: string, target: string): boolean =>
    copies.get(source) !== target && !keys.has(pairName(source, target)) && !claims.isExposed(target);
  const leads = edges.flatMap(({ source, target, evidence: { pValue } }) =>
    copies.has(source) && pValue !== null ? [{ source, target, pValue }] : [],
  );
  const tested = [...copies.keys()].reduce(
    (sum, source) => sum + [...measured].filter((target) => isClaimed(source, target)).length,
    0,
  );
  const further = leads.filter(({ source, target }) => isClaimed(source, target));
  const qValues = qValuesOf(
    Float64Array.from(further, ({ pValue }) => pValue),
    tested,
  );
  const causesOf = (effect: string): string[] =>
    diagram.links
      .filter(({ target, source }) => target === effect && measured.has(source))
      .map(({ source, lag }) => laggedName(source, lag));
  return {
    tested,
    missing: further
      .map(
        ({ source, target }, at): MissingLink => ({
          pair: [source, target],
          given: causesOf(target).sort(),
          qValue: rounded(qValues[at]),
        }),
      )
      .filter(({ qValue }) => qValue <= alpha),
    drawn: leads.filter(({ source, target }) => keys.has(pairName(source, target))),
  };
}
