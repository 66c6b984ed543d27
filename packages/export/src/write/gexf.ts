import { withAnyNames } from "@causeflow/core/graphs";
import { MultiDirectedGraph } from "graphology";
import gexf from "graphology-gexf";
import type { SerializedGraph } from "graphology-types";
import { flatten } from "../edges.js";
import { INCOMPLETE_WARNING } from "../summary.js";
import { xmlSafe } from "../text.js";
import { arcsOf } from "./arcs.js";

export function toGexf(graph: SerializedGraph): string {
  const flat = withAnyNames(new MultiDirectedGraph());
  flat.setAttribute("creator", "causeflow");
  if (graph.attributes.complete === false) flat.setAttribute("description", INCOMPLETE_WARNING);
  for (const { key, attributes } of graph.nodes) flat.addNode(key, flatten({ label: key, ...attributes }));
  for (const [index, { source, target, attributes }] of arcsOf(graph).entries()) {
    flat.addEdgeWithKey(index, source, target, attributes);
  }
  return `${xmlSafe(gexf.write(flat, { version: "1.3" }))}\n`;
}
