import type { Dataset } from "@causeflow/core";
import { type Arrow, type Knowledge, restrictKnowledge, type TimedNode } from "@causeflow/pc";
import type { SearchRequest } from "./search/types.js";

/** What a search starts from. Arrows go by position in `nodes`, of which `dataset` may lack some. */
export interface Premises {
  dataset: Dataset;
  nodes: readonly TimedNode[];
  knowledge: Knowledge;
  /** The undirected edges of a caller's graph, whose arrows are among the required ones. */
  links?: readonly Arrow[];
}

/** The premises as a search takes them: by position among the analysed variables. */
export function toRequest({
  dataset,
  nodes,
  knowledge,
  links,
}: Premises): Pick<SearchRequest, "dataset" | "knowledge" | "start"> {
  const positions = new Map(nodes.map((node, at) => [node.name, at]));
  const kept = dataset.variables.map((variable) => positions.get(variable.name) ?? -1);
  const restricted = restrictKnowledge(knowledge, kept);
  const start = links && {
    arrows: restricted.required,
    links: restrictKnowledge({ ...knowledge, required: links }, kept).required,
  };
  return { dataset, knowledge: restricted, start };
}

/** The links that the knowledge leaves only one direction, pointing that way. */
export function forcedArrows(links: readonly Arrow[], { forbids }: Knowledge): Arrow[] {
  return links.flatMap(([a, b]): Arrow[] => (forbids(a, b) ? [[b, a]] : forbids(b, a) ? [[a, b]] : []));
}

/** An undirected edge needs only one of its directions to be allowed. */
export function isForbidden([source, target]: Arrow, undirected: boolean, { forbids }: Knowledge): boolean {
  return forbids(source, target) && (!undirected || forbids(target, source));
}
