import type { DirectedGraph } from "graphology";
import type { AbstractGraph } from "graphology-types";
import type { Notice } from "./notice.js";

export const FORMAT_VERSION = 1;

export const BASES = ["knowledge", "collider", "propagation", "direction-test", "refinement", "tie-break"] as const;

/** Why an arrow points the way it does. */
export type Basis = (typeof BASES)[number];

/** The least confidence at which a direction counts as decided. */
export const DECIDED_CONFIDENCE = 0.9;

export type EdgeAttributes = {
  /** Absent only on the undirected edges of a CPDAG. */
  basis?: Basis;
  /** 0.5 to 1: how often such a direction proves right, given that the link is real. */
  confidence: number;
  /** False where the data cannot tell the direction. */
  decided: boolean;
  /** The largest p-value that the link survived; null if the link was given, not tested. */
  pValue: number | null;
  /** 0 to 1, on the scale of a partial correlation; null where it could not be measured. */
  strength: number | null;
  rows: number;
  /** True where a stopped search had not finished testing the link. */
  provisional?: boolean;
  /** After resampling: the share of subsamples with this link, and the share of those with this direction. */
  stability?: { link: number; direction: number };
};

/** Why two variables that look related are not linked. */
export interface Separation {
  pair: [string, string];
  given: string[];
  pValue: number;
  stage: "skeleton" | "refinement";
}

export type GraphAttributes = {
  formatVersion: typeof FORMAT_VERSION;
  kind: "dag" | "cpdag";
  separations: Separation[];
  notices: Notice[];
  complete: boolean;
  /** All that is needed to repeat the run. */
  options: Record<string, unknown>;
  rows: number;
  /** The stage that an incomplete run had reached. */
  stoppedIn?: string;
  /** The links that `minStability` dropped, with the share of subsamples that had them. */
  unstable?: { pair: [string, string]; link: number }[];
  /** True where the links came from a caller's graph, and were only directed. */
  linksGiven?: boolean;
};

/** Ours are `setAside: true` on a variable that was not analysed, and `column` and `lag` on a lagged copy. */
export type NodeAttributes = Record<string, unknown>;

export type CausalDag = DirectedGraph<NodeAttributes, EdgeAttributes, GraphAttributes>;

/** A DAG, or a CPDAG (a mixed graph). */
export type CausalGraph = AbstractGraph<NodeAttributes, EdgeAttributes, GraphAttributes>;
