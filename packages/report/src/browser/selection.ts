// The one state of the page. The graph, the pane and the table each show it, so they cannot disagree.

import type { Choice, Scope } from "../page/address.js";
import { choiceOfEdge } from "../page/address.js";
import type { Payload, ReportEdge } from "../page/payload.js";

export interface Selection {
  scope?: Scope;
  /** The scope's variables, the most telling first, and the edges that touch them. With no scope, none and all. */
  names: string[];
  edges: number[];
  /** The chosen edge, which is one of `edges`. */
  edge?: number;
}

/** What the graph and the table report: the reader picked this variable, edge or hidden factor. */
export type Pick = { name: string } | { edge: number } | { factor: string };

/** The shortest names first, so that an exact match leads. */
export function matchingNames({ nodes }: Payload, text: string): string[] {
  const query = text.trim().toLowerCase();
  const matches = nodes.map(({ name }) => name).filter((name) => query && name.toLowerCase().includes(query));
  return matches.sort((first, second) => first.length - second.length);
}

/** Undefined if the page has no such thing, as when the URL comes from another report. */
function namesIn(payload: Payload, { kind, name }: Scope): string[] | undefined {
  if (kind === "search") return name.trim() ? matchingNames(payload, name) : undefined;
  if (kind === "variable") return payload.nodes.some((node) => node.name === name) ? [name] : undefined;
  return payload.groups.find((group) => group.kind === kind && group.name === name)?.names;
}

/** A condition also has the arrows that it directed, which may lie downstream of its targets. */
function belongs(edge: ReportEdge, scope: Scope | undefined, names: ReadonlySet<string>): boolean {
  return touches(edge, names) || (scope?.kind === "condition" && edge.condition === scope.name);
}

function touches({ source, target }: ReportEdge, names: ReadonlySet<string>): boolean {
  return names.has(source) || names.has(target);
}

/** An edge outside the scope displaces the scope. */
export function resolve(payload: Payload, { scope, link, hidden }: Choice): Selection {
  // The confounded pairs come after the arrows.
  const found = payload.edges[hidden ? "findLastIndex" : "findIndex"](
    ({ ends }) => ends[0] === link?.[0] && ends[1] === link[1],
  );
  const edge = found < 0 ? undefined : found;
  const all = [...payload.edges.keys()];
  const names = scope && namesIn(payload, scope);
  const members = new Set(names);
  const edges = all.filter((index) => belongs(payload.edges[index], scope, members));
  return names && (edge === undefined || edges.includes(edge))
    ? { scope, names, edges, edge }
    : { names: [], edges: all, edge };
}

export function choiceOf(payload: Payload, { scope, edge }: Selection): Choice {
  return { scope, ...choiceOfEdge(payload.edges[edge ?? -1]) };
}
