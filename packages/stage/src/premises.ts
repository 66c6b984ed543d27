import type { Dataset } from "@causeflow/core";
import type { Arrow, Knowledge, TimedNode } from "@causeflow/graph";

/** What a search starts from. Arrows go by position in `nodes`, of which `dataset` may lack some. */
export interface Premises {
  dataset: Dataset;
  nodes: readonly TimedNode[];
  knowledge: Knowledge;
  /** The undirected edges of a caller's graph, whose arrows are among the required ones. */
  links?: readonly Arrow[];
}
