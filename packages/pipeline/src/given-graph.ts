import { InputError, type Notice } from "@causeflow/core";
import { type Arrow, findCycle, type Knowledge } from "@causeflow/pc";
import type { AbstractGraph, Attributes, SerializedGraph } from "graphology-types";
import { z } from "zod";
import { forcedArrows, isForbidden } from "./request.js";

/** A graphology graph, or the JSON that its `export` gives. */
export type GraphInput = AbstractGraph | Partial<SerializedGraph>;

export interface GivenEdge {
  key?: string;
  source: string;
  target: string;
  undirected: boolean;
  attributes: Attributes;
}

/** A caller's graph, with one edge at most for each pair. */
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
  nodes: z.array(z.object({ key: name, attributes })),
  edges: z.array(
    z.object({ key: name.optional(), source: name, target: name, undirected: z.boolean().default(false), attributes }),
  ),
});

export function serialize(graph: GraphInput): Partial<SerializedGraph> {
  if (typeof graph !== "object" || graph === null)
    throw new InputError("The graph must be a graphology graph, or its JSON as an object.");
  return "export" in graph ? graph.export() : graph;
}

/** A `skeleton` has no directions, whatever its edges say. */
export function readGivenGraph(graph: GraphInput, skeleton: boolean): GivenGraph {
  const { data, error } = graphSchema.safeParse(serialize(graph));
  if (!data)
    throw new InputError(
      `This is not a graphology graph. At ${error.issues[0].path.join(".")}: ${error.issues[0].message}.`,
    );
  const names = new Set(data.nodes.map((node) => node.key));
  if (names.size < data.nodes.length) throw new InputError("The graph lists one of its nodes twice.");
  const byPair = new Map<string, GivenEdge>();
  for (const edge of data.edges) {
    const { source, target } = edge;
    const stranger = [source, target].find((end) => !names.has(end));
    if (stranger !== undefined)
      throw new InputError(`An edge ends at ${JSON.stringify(stranger)}, which is not among the graph's nodes.`);
    if (source === target)
      throw new InputError(`The graph links ${JSON.stringify(source)} to itself, which is a cycle.`);
    const pair = JSON.stringify([source, target].sort());
    const undirected = skeleton || edge.undirected || data.options?.type === "undirected";
    byPair.set(pair, merge(byPair.get(pair), { ...edge, undirected }));
  }
  return { attributes: data.attributes, nodes: data.nodes, edges: [...byPair.values()] };
}

/** An edge list cannot show that its pairs are unordered, so a skeleton saved as one passes for a finished DAG. */
export function givenNotices({ edges }: GivenGraph): Notice[] {
  if (edges.length === 0 || edges.some((edge) => edge.undirected)) return [];
  const message =
    "Every edge of the graph is already directed, so no direction was tested. To test them all, pass --skeleton.";
  return [{ code: "all-directed", message, columns: [] }];
}

/** Arrows both ways are how pcalg and networkx write an undirected edge. */
function merge(earlier: GivenEdge | undefined, later: GivenEdge): GivenEdge {
  if (!earlier) return later;
  const undirected = earlier.undirected || later.undirected || earlier.source !== later.source;
  return { ...earlier, undirected, attributes: { ...later.attributes, ...earlier.attributes } };
}

/** The knowledge with the graph's arrows among the required ones, and the links that are left to direct. */
export function combine(
  given: GivenGraph,
  knowledge: Knowledge,
  names: readonly string[],
): { knowledge: Knowledge; links: Arrow[] } {
  const positions = new Map(names.map((node, at) => [node, at]));
  const arrowOf = ({ source, target }: GivenEdge): Arrow => [positions.get(source) ?? -1, positions.get(target) ?? -1];
  const inOrder = (arrows: Iterable<Arrow>): Arrow[] => [...arrows].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  for (const edge of given.edges) {
    if (isForbidden(arrowOf(edge), edge.undirected, knowledge)) {
      throw new InputError(
        `The graph has the edge ${edge.source} ${edge.undirected ? "--" : "->"} ${edge.target}, which the knowledge forbids.`,
      );
    }
  }
  const arrows = [...knowledge.required, ...given.edges.filter((edge) => !edge.undirected).map(arrowOf)];
  const required = new Map(arrows.map((arrow) => [String(arrow), arrow]));
  const links = given.edges
    .filter((edge) => edge.undirected)
    .map((edge): Arrow => [Math.min(...arrowOf(edge)), Math.max(...arrowOf(edge))])
    .filter(([a, b]) => !required.has(String([a, b])) && !required.has(String([b, a])));
  const cycle = findCycle(names.length, [...arrows, ...forcedArrows(links, knowledge)]);
  if (cycle) throw new InputError(`The given directions form a cycle: ${cycle.map((at) => names[at]).join(" -> ")}.`);
  return { knowledge: { required: inOrder(required.values()), forbids: knowledge.forbids }, links: inOrder(links) };
}
