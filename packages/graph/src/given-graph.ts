import { InputError } from "@causeflow/core";
import type { AbstractGraph, Attributes, SerializedGraph } from "graphology-types";
import * as z from "zod";
import { CONFOUNDED, DIRECTED, isDirected, type Marks, mergeOpposites, UNDIRECTED } from "./edge.js";

/** A graphology graph, or the JSON that its `export` gives. */
export type GraphInput = AbstractGraph | Partial<SerializedGraph>;

export interface GivenEdge {
  key?: string;
  source: string;
  target: string;
  marks: Marks;
  attributes: Attributes;
}

/** A caller's graph, with one edge at most for each pair, unless it was read with its loops. It may have self-loops and cycles. */
export interface GivenGraph {
  attributes: Attributes;
  nodes: { key: string; attributes: Attributes }[];
  edges: GivenEdge[];
}

const name = z.union([z.string(), z.number()], "Expected a name").transform(String);
const attributes = z.looseObject({}).default(() => ({}));
const graphSchema = z.object({
  options: z.object({ type: z.string().optional() }).optional(),
  attributes,
  nodes: z.array(z.object({ key: name, attributes })).optional(),
  edges: z.array(
    z.object({ key: name.optional(), source: name, target: name, undirected: z.boolean().default(false), attributes }),
  ),
});

export function serialize(graph: GraphInput): Partial<SerializedGraph> {
  if (typeof graph !== "object" || graph === null)
    throw new InputError("The graph must be a graphology graph, or its JSON as an object.");
  return "export" in graph ? graph.export() : graph;
}

function confoundedIn({ confounded }: Attributes, names: Set<string>): GivenEdge[] {
  const pairs = z.array(z.looseObject({ pair: z.tuple([name, name]) })).safeParse(confounded).data ?? [];
  return pairs
    .filter(({ pair }) => pair.every((end) => names.has(end)))
    .map(({ pair: [source, target], ...attributes }) => ({ source, target, marks: CONFOUNDED, attributes }));
}

function feedbackIn({ feedback }: Attributes, names: Set<string>): GivenEdge[] {
  const arrows = z.array(z.looseObject({ source: name, target: name })).safeParse(feedback).data ?? [];
  return arrows
    .filter(({ source, target }) => names.has(source) && names.has(target))
    .map(({ source, target, ...attributes }) => ({ source, target, marks: DIRECTED, attributes }));
}

/** Arrows both ways stay two. Any other pair still has one edge. */
function keepOpposites(edges: GivenEdge[]): GivenEdge[] {
  const arrows = new Set(edges.filter(isDirected).map(({ source, target }) => JSON.stringify([source, target])));
  const goesBack = ({ source, target }: GivenEdge): boolean =>
    source > target && arrows.has(JSON.stringify([source, target])) && arrows.has(JSON.stringify([target, source]));
  return [false, true].flatMap((side) => mergeOpposites(edges.filter((edge) => goesBack(edge) === side)));
}

/**
 * With `confounded`, the graph's confounded pairs follow its edges, even those pairs that also have an edge. With
 * `loops`, its feedback arrows are among its edges, and arrows both ways are a loop and not an undirected edge.
 */
export function readGivenGraph(graph: GraphInput, { confounded = false, loops = false } = {}): GivenGraph {
  const { data, error } = graphSchema.safeParse(serialize(graph));
  if (!data)
    throw new InputError(
      `This is not a graphology graph. At ${error.issues[0].path.join(".")}: ${error.issues[0].message}.`,
    );
  const names = new Set(data.nodes?.map(({ key }) => key) ?? data.edges.flatMap((edge) => [edge.source, edge.target]));
  const nodes = data.nodes ?? [...names].map((key) => ({ key, attributes: {} }));
  if (names.size < nodes.length) throw new InputError("The graph lists one of its nodes twice.");
  const edges = data.edges.map(({ undirected, ...edge }): GivenEdge => {
    const stranger = [edge.source, edge.target].find((end) => !names.has(end));
    if (stranger !== undefined)
      throw new InputError(`An edge ends at ${JSON.stringify(stranger)}, which is not among the graph's nodes.`);
    return { ...edge, marks: undirected || data.options?.type === "undirected" ? UNDIRECTED : DIRECTED };
  });
  const pairs = confounded ? confoundedIn(data.attributes, names) : [];
  const links = loops ? keepOpposites([...edges, ...feedbackIn(data.attributes, names)]) : mergeOpposites(edges);
  return { attributes: data.attributes, nodes, edges: [...links, ...pairs] };
}
