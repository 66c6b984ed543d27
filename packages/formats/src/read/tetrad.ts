import { InputError } from "@causeflow/core";
import type { GivenEdge } from "@causeflow/graph";
import type { Attributes } from "graphology-types";
import type { AnyGraph } from "../edges.js";
import { graphOf, linkOf } from "./links.js";

export const TETRAD_HEADING = /^\s*Graph Nodes:/m;

/** What may follow the edges: "Graph Attributes:", and lists of triples, whose headings may run over two lines. */
const NEXT_HEADING = /^[ \t]*(?:Graph [\w ]+:|(?:[A-Za-z-]+ ){1,3}[Tt]riples *(?:\(i\.e\.|:))/m;
/** A latent variable is listed in brackets, and its edges name it without them. */
const LATENT = /^(?:\((.+)\)|Latent:(.+))$/;

/** The lines under a heading, up to the next heading. */
function section(text: string, heading: string): string[] {
  const [body] = (text.split(heading)[1] ?? "").split(NEXT_HEADING);
  return body.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
}

/** Tetrad and causal-learn put edge properties and bootstrap shares after the second name, which may have spaces. */
function parseEdge(line: string, names: Map<string, string>): GivenEdge {
  const [, left, mark, rest = ""] = line.match(/^(?:\d+\.\s+)?(.+?)\s+([<o-]-[>o-])\s+(.+)$/) ?? [];
  const starts = [...rest.matchAll(/\s|$/g)].map(({ index }) => rest.slice(0, index));
  const [source, target] = [left, starts.findLast((start) => names.has(start)) ?? ""].map((end) => names.get(end));
  if (source === undefined || target === undefined) {
    throw new InputError(`"${line}" is not an edge between two of the names under "Graph Nodes:".`);
  }
  return linkOf(source, mark, target);
}

/** The graph text that Tetrad saves and causal-learn prints. */
export function parseTetrad(text: string): AnyGraph {
  const list = section(text, "Graph Nodes:").join(";");
  // Older releases separate the names with commas.
  const listed = list.split(list.includes(";") ? ";" : ",").flatMap((name) => name.trim() || []);
  const nodes = listed.map((spelling): [string, Attributes] => {
    const [, bracketed, prefixed] = LATENT.exec(spelling) ?? [];
    const latent = bracketed ?? prefixed;
    return latent === undefined || listed.includes(latent) ? [spelling, {}] : [latent, { latent: true }];
  });
  const names = new Map(nodes.flatMap(([name], at) => [name, listed[at]].map((spelling) => [spelling, name] as const)));
  const links = section(text, "Graph Edges:").map((line) => parseEdge(line, names));
  return graphOf(nodes, links);
}
