import { BASES, type CausalGraph, type EdgeAttributes, FORMAT_VERSION, type GraphAttributes } from "@causeflow/core";
import type { Attributes } from "graphology-types";
import type { GivenEdge, GivenGraph } from "../given-graph.js";
import { emptyResult } from "./graph.js";

const isBetween =
  (low: number) =>
  (value: unknown): boolean =>
    typeof value === "number" && value >= low && value <= 1;

/** Whether a caller's value can stand under a name that the result format also uses. */
const FITS: Record<string, (value: unknown) => boolean> = {
  basis: (value) => BASES.some((basis) => basis === value),
  confidence: isBetween(0.5),
  decided: (value) => typeof value === "boolean",
  pValue: isBetween(0),
  strength: isBetween(0),
  rows: (value) => Number.isInteger(value) && Number(value) >= 0,
};
const ABOUT_DIRECTION = ["basis", "confidence", "decided"];

/** Our attributes beside the caller's. Where ours must take a name, the caller's value moves into `original`. */
function blend(
  theirs: Attributes,
  ours: Attributes,
  stands: (name: string) => boolean,
  keepDisplaced: boolean,
): Attributes {
  const added = Object.entries(ours).filter(([name]) => !(name in theirs && stands(name)));
  const displaced = added.filter(([name]) => keepDisplaced && name in theirs).map(([name]) => [name, theirs[name]]);
  const original = { ...("original" in theirs && { original: theirs.original }), ...Object.fromEntries(displaced) };
  return { ...theirs, ...Object.fromEntries(added), ...(displaced.length > 0 && { original }) };
}

/** The caller's graph, in its own order and with its own keys and attributes, directed as `result` is. */
export function dressAsGiven(result: CausalGraph, given: GivenGraph): CausalGraph {
  const isOurs = given.attributes.formatVersion === FORMAT_VERSION;
  const graph = emptyResult(result.getAttribute("kind"));
  // An earlier result's separating sets still say why its pairs are not linked.
  const attributes = blend(
    given.attributes,
    result.getAttributes(),
    (name) => isOurs && name === "separations",
    !isOurs,
  );
  const complete = result.getAttribute("complete") && !(isOurs && given.attributes.complete === false);
  graph.replaceAttributes({ ...attributes, complete, linksGiven: true } as GraphAttributes);
  for (const node of given.nodes) graph.addNode(node.key, { ...node.attributes });
  result.forEachNode((name, ours) => {
    if (graph.hasNode(name)) graph.replaceNodeAttributes(name, { ...ours, ...graph.getNodeAttributes(name) });
    else graph.addNode(name, ours);
  });

  const pairOf = (...ends: string[]): string => JSON.stringify(ends.sort());
  const found = new Map(Array.from(result.edgeEntries(), (entry) => [pairOf(entry.source, entry.target), entry]));
  const theirs = new Map(given.edges.map((edge) => [pairOf(edge.source, edge.target), edge]));
  const taken = new Set(given.edges.map((edge) => edge.key));
  for (const pair of new Set([...theirs.keys(), ...found.keys()])) {
    const entry = found.get(pair);
    if (!entry) continue;
    const before: Partial<GivenEdge> = theirs.get(pair) ?? {};
    const old = before.attributes ?? {};
    const stands = (name: string): boolean =>
      FITS[name]?.(old[name]) === true && !(before.undirected && ABOUT_DIRECTION.includes(name));
    // Our own keys spell the direction, so they are not carried over.
    let key = (isOurs ? undefined : before.key) ?? entry.edge;
    while (graph.hasEdge(key) || (key !== before.key && taken.has(key))) key += "'";
    const blended = blend(old, entry.attributes, stands, !isOurs) as EdgeAttributes;
    if (entry.undirected) graph.addUndirectedEdgeWithKey(key, entry.source, entry.target, blended);
    else graph.addDirectedEdgeWithKey(key, entry.source, entry.target, blended);
  }
  return graph;
}
