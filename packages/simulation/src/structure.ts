// What of a graph is scored.

import { InputError, quoted } from "@causeflow/core";
import {
  type GivenGraph,
  type GraphInput,
  isConfounded,
  isDirected,
  isLaggedCopy,
  pairName,
  placeNamed,
  readGivenGraph,
  serialize,
} from "@causeflow/graph";

export interface Arrow {
  source: string;
  target: string;
  decided?: unknown;
}

export interface Structure {
  /** The nodes' names, lagged copies included. */
  names: Set<string>;
  /** The columns that the nodes stand for. */
  columns: Set<string>;
  /** Each linked pair's arrows, by `pairName`: one, two, or none if it is undirected. */
  links: Map<string, Arrow[]>;
  hasLags: boolean;
  confounded: Set<string>;
  /** Each hidden factor's loadings. */
  factors: Map<string, number>[];
}

/** Variables that only one side has. */
export interface Unmatched {
  guess: string[];
  truth: string[];
}

function read(graph: GraphInput, role: string): GivenGraph {
  try {
    return readGivenGraph(graph, { confounded: true });
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`The ${role} is not a graphology graph or its JSON.\n${cause.message}`, { cause });
  }
}

/** Arrows both ways are how pcalg writes an undirected edge, so only some graphs mean a loop by them. */
function arrowsIn(graph: GraphInput, { edges, attributes }: GivenGraph, hasLoops: boolean): Arrow[] {
  const { edges: written = [], options } = serialize(graph);
  const arrows =
    hasLoops && options?.type !== "undirected"
      ? written.filter(({ undirected }) => !undirected)
      : edges.filter(isDirected);
  const feedback: Arrow[] = Array.isArray(attributes.feedback) ? attributes.feedback : [];
  return [
    ...arrows.map((edge) => ({
      source: `${edge.source}`,
      target: `${edge.target}`,
      decided: edge.attributes?.decided,
    })),
    ...feedback.filter((arrow) => typeof arrow?.source === "string" && typeof arrow.target === "string"),
  ];
}

/**
 * It leaves out self-loops, a series' memory of itself, and edges into lagged copies, which repeat the present's.
 * With `hasLoops`, arrows both ways are two arrows.
 */
export function readStructure(graph: GraphInput, role: string, hasLoops = role === "truth"): Structure {
  const given = read(graph, role);
  const { nodes, edges, attributes } = given;
  const names = new Set(nodes.map(({ key }) => key));
  const copies = new Map(nodes.flatMap(({ key, attributes: own }) => (isLaggedCopy(own) ? [[key, own.column]] : [])));
  const columnOf = (name: string): string => copies.get(name) ?? name;
  const isScored = ({ source, target }: Arrow): boolean =>
    columnOf(source) !== columnOf(target) && !(copies.has(source) && copies.has(target));
  const pairOf = ({ source, target }: Arrow): string => pairName(source, target);
  const scored = edges.filter(isScored);
  const links = new Map(
    scored.filter((edge) => !isConfounded(edge)).map((edge): [string, Arrow[]] => [pairOf(edge), []]),
  );
  for (const arrow of arrowsIn(graph, given, hasLoops).filter(isScored)) {
    const others = links.get(pairOf(arrow))?.filter(({ source }) => source !== arrow.source) ?? [];
    links.set(pairOf(arrow), [...others, arrow]);
  }
  const factors: { loadings?: Record<string, number> }[] = Array.isArray(attributes.factors) ? attributes.factors : [];
  return {
    names,
    columns: new Set(nodes.map(({ key }) => columnOf(key))),
    links,
    hasLags: copies.size > 0 || nodes.some(({ key }) => placeNamed(key, () => true).lag > 0),
    confounded: new Set(scored.filter(isConfounded).map(pairOf)),
    factors: factors.flatMap((factor) => (factor?.loadings ? new Map(Object.entries(factor.loadings)) : [])),
  };
}

export function unmatchedNames(guess: Set<string>, truth: Set<string>): Unmatched {
  const unmatched = {
    guess: [...guess].filter((name) => !truth.has(name)),
    truth: [...truth].filter((name) => !guess.has(name)),
  };
  if (guess.size > 0 && truth.size > 0 && unmatched.guess.length === guess.size) {
    const [guessed, actual] = [unmatched.guess[0], unmatched.truth[0]].map(quoted);
    throw new InputError(
      `The two graphs share no variable: the guess has names such as ${guessed}, and the truth such as ${actual}.`,
    );
  }
  return unmatched;
}
