import { InputError } from "@causeflow/core";
import type { Attributes } from "graphology-types";
import type { AnyGraph } from "../edges.js";
import { ownColor } from "../write/style.js";
import { typed } from "./cells.js";
import { graphOf, linkOf, refusing } from "./links.js";

/** The attributes in which our own DOT says what an edge's looks mean. */
const FINDINGS = [
  "decided",
  "provisional",
  "sign",
  "lag",
  "actsOn",
  "hiddenCause",
  "loading",
  "feedback",
  "probability",
  "linkProbability",
] as const;

type Texts<Name extends string> = Partial<Record<Name, string>>;
type DotNode = { _gvid: number; name: string } & Texts<"label" | "encodedName" | "hiddenCause" | "share">;
type DotEdge = { _gvid: number; tail: number; head: number } & Texts<
  "dir" | "arrowhead" | "arrowtail" | "style" | "color" | (typeof FINDINGS)[number]
>;
type DotGraph = { directed: boolean; _subgraph_cnt: number; objects?: DotNode[]; edges?: DotEdge[] };

/** Ids that tools such as causal-learn and pgmpy generate, keeping the variable's name for the label. */
const SERIAL_ID = /^(?:n|node|v|x)?_*\d+$/i;

function nodeOf({ name, label = "\\N", encodedName, hiddenCause, share }: DotNode): [string, Attributes] {
  if (hiddenCause) return [nodeOf({ _gvid: 0, name, encodedName })[0], { share: Number(share ?? 0) }];
  if (encodedName) return [refusing(`The name ${encodedName} is damaged.`, () => decodeURIComponent(encodedName)), {}];
  if (label === "\\N" || label === "" || label === name) return [name, {}];
  const shown = label.replace(/\\(.)/g, (_, escaped) => ("nlr".includes(escaped) ? " " : escaped)).trim();
  return SERIAL_ID.test(name) ? [shown, {}] : [name, { label: shown }];
}

/** The edge as it is drawn, in Tetrad's marks: `-->`, `---`, `o->` and so on. */
function markOf(edge: DotEdge, directed: boolean): string {
  const direction = edge.dir || (directed ? "forward" : "none");
  const end = (drawn: boolean, shape: string | undefined, arrow: string): string => {
    if (!drawn || shape === "none") return "-";
    return shape === "odot" ? "o" : arrow;
  };
  const tail = end(direction === "back" || direction === "both", edge.arrowtail, "<");
  const head = end(direction === "forward" || direction === "both", edge.arrowhead, ">");
  // Two arrowheads are how bnlearn and pcalg draw the open edges of a CPDAG.
  return tail === "<" && head === ">" && !edge.arrowtail ? "---" : `${tail}-${head}`;
}

function findingsOf(edge: DotEdge): Attributes {
  const said = FINDINGS.flatMap((name) => (edge[name] ? [[name, typed(edge[name])]] : []));
  const color = ownColor(edge.color);
  return { ...(edge.arrowhead?.endsWith("tee") && { sign: -1 }), ...Object.fromEntries(said), ...(color && { color }) };
}

/** DOT, read by Graphviz's own parser. */
export async function parseDot(text: string): Promise<AnyGraph> {
  // Only the structure is wanted, so the file's own choice of engine gives way to the one that costs least.
  const cheap = text.replace(/\}[^}]*$/, "graph [layout=osage, splines=none] $&");
  const { instance } = await import("@viz-js/viz");
  const { output, errors } = (await instance()).render(cheap, { format: "dot_json" });
  if (output === undefined)
    throw new InputError(`This is not valid DOT: ${errors.map((error) => error.message).join("; ")}`);
  const { directed, _subgraph_cnt: subgraphs, objects = [], edges = [] }: DotGraph = JSON.parse(output);
  const nodes = new Map(objects.slice(subgraphs).map((node) => [node._gvid, nodeOf(node)]));
  const names = [...nodes.values()].map(([name]) => name).sort();
  const repeated = names.find((name, index) => name === names[index + 1]);
  if (repeated !== undefined) throw new InputError(`This DOT gives two nodes the name ${JSON.stringify(repeated)}.`);
  const nameOf = (id: number): string => nodes.get(id)?.[0] ?? "";
  const links = edges
    .filter((edge) => !edge.style?.includes("invis"))
    .map((edge) => linkOf(nameOf(edge.tail), markOf(edge, directed), nameOf(edge.head), findingsOf(edge)));
  return graphOf(nodes.values(), links);
}
