// A result, or a caller's own graph, as links among a table's columns.
import { DECIDED_CONFIDENCE, type Doubt, InputError, listed } from "@causeflow/core";
import { findCycle, type GivenEdge, type GivenGraph, isConfounded, isDirected, isUndirected } from "@causeflow/graph";
import { laggedName } from "@causeflow/prepare";
import * as z from "zod";
import { type Input, type Link, type Pair, Structure } from "./model/structure.js";

/** The doubts that are about the link itself, and not its direction. */
const LINK_DOUBTS: readonly unknown[] = ["weak-link", "indirect", "hidden-cause"] satisfies Doubt[];

const confoundedSchema = z.array(z.object({ pair: z.tuple([z.string(), z.string()]) })).catch([]);

export interface NodeSource {
  column: string;
  lag: number;
}

/** A node is a column, or one as it was some rows earlier. */
export function sourceOf(name: string, isColumn: (name: string) => boolean): NodeSource | undefined {
  if (isColumn(name)) return { column: name, lag: 0 };
  const lag = Number(/[1-9]\d*$/.exec(name)?.[0] ?? 0);
  const column = name.slice(0, name.length - laggedName("", lag).length);
  return laggedName(column, lag) === name && isColumn(column) ? { column, lag } : undefined;
}

export function nodeSources({ nodes }: GivenGraph, columns: ReadonlySet<string>): Map<string, NodeSource> {
  const sources = new Map<string, NodeSource>();
  for (const { key } of nodes) {
    const source = sourceOf(key, (name) => columns.has(name));
    if (source) sources.set(key, source);
  }
  const lacking = nodes.map(({ key }) => key).filter((name) => !sources.has(name));
  if (lacking.length > 0) throw new InputError(`The graph has ${listed(lacking)}, which the data has no column for.`);
  return sources;
}

export function refuseCycle({ nodes, edges }: GivenGraph): void {
  const positions = new Map(nodes.map(({ key }, at) => [key, at]));
  const arrows = edges
    .filter((edge) => isDirected(edge) || edge.source === edge.target)
    .map(({ source, target }) => [positions.get(source) ?? -1, positions.get(target) ?? -1] as const);
  const cycle = findCycle(nodes.length, arrows);
  if (!cycle) return;
  throw new InputError(
    `Effects need a graph without cycles, and this one has ${cycle.map((at) => nodes[at].key).join(" -> ")}. ` +
      `Feedback over time can be written with lagged nodes, such as ${laggedName(nodes[cycle[0]].key, 1)}.`,
  );
}

/** An arrow of a caller's own has no `decided`, and is taken at its word. */
function doubtsOf(edge: GivenEdge, lag: number): Pick<Link, "mayTurn" | "mayVanish" | "undirected"> {
  const { decided, doubts, confidence, basis, provisional } = edge.attributes;
  const isOpen = isUndirected(edge) && lag === 0;
  if (decided !== false && !isOpen) return {};
  const reasons: unknown[] = Array.isArray(doubts) ? doubts : [];
  const onlyLink =
    reasons.length > 0 && reasons.every((doubt) => LINK_DOUBTS.includes(doubt)) && confidence >= DECIDED_CONFIDENCE;
  const mayTurn = isOpen || (lag === 0 && basis !== "knowledge" && !onlyLink);
  const mayVanish = !mayTurn || provisional === true || reasons.some((doubt) => LINK_DOUBTS.includes(doubt));
  return { mayTurn, mayVanish, undirected: isOpen };
}

/** `remembering` are the variables that follow their own past, whether or not the graph says so. */
export function structureOf(
  graph: GivenGraph,
  inputs: ReadonlyMap<string, Input>,
  count: number,
  remembering: readonly number[],
): Structure {
  const links: Link[] = [];
  const pairs = confoundedSchema.parse(graph.attributes.confounded).map(({ pair }) => pair);
  for (const edge of graph.edges) {
    const ends = [edge.source, edge.target].map((name) => inputs.get(name) as Input);
    if (isUndirected(edge)) ends.sort((a, b) => b.lag - a.lag || a.variable - b.variable);
    const [source, target] = ends;
    if (isConfounded(edge)) pairs.push([edge.source, edge.target]);
    else if (target.lag === 0) links.push({ source, target: target.variable, ...doubtsOf(edge, source.lag) });
    else if (source.lag < target.lag) {
      throw new InputError(`The edge ${edge.source} -> ${edge.target} points back in time.`);
    }
  }
  const looped = new Set(links.flatMap(({ source, target }) => (source.variable === target ? target : [])));
  for (const variable of remembering)
    if (!looped.has(variable)) links.push({ source: { variable, lag: 1 }, target: variable });
  links.sort((a, b) => a.target - b.target || a.source.variable - b.source.variable || a.source.lag - b.source.lag);
  const confounded = pairs
    .map((pair) => pair.flatMap((name) => (inputs.get(name)?.lag === 0 ? (inputs.get(name)?.variable ?? []) : [])))
    .flatMap(([a, b]): Pair[] => (b === undefined ? [] : [[Math.min(a, b), Math.max(a, b)]]))
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return new Structure(count, links, confounded);
}
