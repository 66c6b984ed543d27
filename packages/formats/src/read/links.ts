import { InputError } from "@causeflow/core";
import {
  CONFOUNDED,
  DIRECTED,
  emptyGraph,
  type GivenEdge,
  isConfounded,
  isDirected,
  isUndirected,
  laggedName,
  type Marks,
  mergeOpposites,
  pairName,
  UNDIRECTED,
} from "@causeflow/graph";
import type { Attributes } from "graphology-types";
import type { AnyGraph } from "../edges.js";

/** Each mark, as it reads from left to right. A circle leaves its end open. */
const MEANINGS: [spellings: string[], marks: Marks, attributes?: Attributes][] = [
  [["->", "-->", "→"], DIRECTED],
  [["-?>", "~>", "--o", "-o"], DIRECTED, { decided: false }],
  [["o->"], DIRECTED, { decided: false, doubts: ["hidden-cause"] }],
  [["-", "--", "---", "o-o"], UNDIRECTED],
  [["<->", "<-->", "↔"], CONFOUNDED],
];
const MIRRORED = new Map(
  Object.entries({ "<-": "->", "<--": "-->", "←": "→", "<-o": "o->", "o--": "--o", "o-": "-o" }),
);

/** The link that a mark such as `-->` or `---` stands for, with its own attributes over those that the mark implies. */
export function linkOf(left: string, mark: string, right: string, attributes: Attributes = {}): GivenEdge {
  const mirrored = MIRRORED.get(mark);
  if (mirrored) return linkOf(right, mirrored, left, attributes);
  const [, marks, implied] = MEANINGS.find(([spellings]) => spellings.includes(mark)) ?? [];
  if (!marks) throw new InputError(`The edge ${left} ${mark} ${right} has an unknown mark. Use ->, -- or <->.`);
  return { source: left, target: right, marks, attributes: { ...implied, ...attributes } };
}

/** A link with a `lag` leaves a lagged copy of its source, as in a result. The source may already name that copy. */
function unfolded(link: GivenEdge, nodes: Map<string, Attributes>): GivenEdge {
  const { lag, ...attributes } = link.attributes;
  if (!Number.isInteger(lag) || lag < 0) return link;
  if (lag === 0) return { ...link, attributes };
  const suffix = laggedName("", lag);
  const column = link.source.endsWith(suffix) ? link.source.slice(0, -suffix.length) : link.source;
  nodes.set(column + suffix, { ...nodes.get(column + suffix), column, lag });
  return { ...link, source: column + suffix, attributes };
}

function confoundedPair({ source, target, attributes }: GivenEdge): Attributes {
  const { pValue = null, strength = null, rows = 0, condition, stability, probability } = attributes;
  return {
    pair: [source, target].sort(),
    ...(probability !== undefined && { probability }),
    pValue,
    strength,
    rows,
    ...(condition && { condition }),
    ...(stability && { stability }),
  };
}

/** Each link once. Arrows both ways both stay, as in JSON: whoever uses the graph knows if they mean a loop. */
function distinct(links: GivenEdge[]): GivenEdge[] {
  const pairOf = ({ source, target }: GivenEdge): string => pairName(source, target);
  const open = new Set(links.filter(isUndirected).map(pairOf));
  const repeats = new Map<string, GivenEdge[]>();
  for (const link of links) {
    const key = pairOf(link) + (open.has(pairOf(link)) ? "" : link.source);
    repeats.set(key, [...(repeats.get(key) ?? []), link]);
  }
  return [...repeats.values()].flatMap(mergeOpposites);
}

function feedbackArrow({ source, target, attributes: { feedback, ...evidence } }: GivenEdge): Attributes {
  return { source, target, ...evidence };
}

/** Takes the factors out of `nodes`. */
function takeFactors(loadings: GivenEdge[], nodes: Map<string, Attributes>): Attributes[] {
  return [...new Set(loadings.map(({ source }) => source))].map((name) => {
    const own = loadings.filter(({ source }) => source === name);
    const share = nodes.get(name)?.share ?? own[0].attributes.factorShare ?? 0;
    nodes.delete(name);
    return { name, loadings: Object.fromEntries(own.map((link) => [link.target, link.attributes.loading])), share };
  });
}

/** A graph laid out as a result is: directed unless a link is undirected, with hidden causes in its attributes. */
export function graphOf(listed: Iterable<[string, Attributes]>, given: GivenEdge[]): AnyGraph {
  const nodes = new Map(listed);
  const isLoading = ({ attributes }: GivenEdge): boolean => attributes.hiddenCause === "factor";
  const links = given.map((link) => unfolded(link, nodes));
  const factors = takeFactors(links.filter(isLoading), nodes);
  const confounded = mergeOpposites(links.filter(isConfounded)).map(confoundedPair);
  const arrows = distinct(links.filter((link) => !isConfounded(link) && !isLoading(link)));
  const closesLoop = (link: GivenEdge): boolean => link.attributes.feedback === true && isDirected(link);
  const [edges, feedback] = [arrows.filter((link) => !closesLoop(link)), arrows.filter(closesLoop).map(feedbackArrow)];
  const graph = emptyGraph({ type: edges.every(isDirected) ? "directed" : "mixed" });
  for (const [name, list] of Object.entries({ factors, confounded, feedback })) {
    if (list.length > 0) graph.setAttribute(name, list);
  }
  for (const [name, attributes] of nodes) graph.addNode(name, attributes);
  for (const link of links) {
    if (!isLoading(link)) graph.mergeNode(link.source);
    graph.mergeNode(link.target);
  }
  for (const [index, edge] of edges.entries()) {
    const add = isDirected(edge) ? "addDirectedEdgeWithKey" : "addUndirectedEdgeWithKey";
    graph[add](`e${index}`, edge.source, edge.target, edge.attributes);
  }
  return graph;
}

export function refusing<Value>(complaint: string, action: () => Value): Value {
  try {
    return action();
  } catch (cause) {
    throw new InputError(`${complaint} ${(cause as Error).message}`, { cause });
  }
}
