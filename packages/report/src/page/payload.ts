import type { ConditionReport } from "@causeflow/core";
import type { Edge } from "@causeflow/formats";
import type { Scope } from "./address.js";

/** One column of the sampled rows. */
export interface PackedColumn {
  name: string;
  /** Little-endian 32-bit floats, in base64, to which `offset` is added. NaN marks a missing value. */
  values: string;
  offset: number;
  levels?: string[];
  units?: string;
  /** The key of the one lagged link that this column is for. */
  lead?: string;
  /** What was taken out of the values, in words. */
  allowsFor?: string;
}

/** Variables that belong together: those that a factor moves, a condition acts on, or a notice names. */
export interface Group extends Scope {
  title: string;
  text: string;
  names: string[];
  /** A factor's loading on each of `names`, or a group of rows' standardized mean. */
  loadings?: number[];
  /** What a condition did to the variables that it does not act on, beside what the graph predicts. */
  shifts?: ConditionReport["shifts"];
  grave?: boolean;
}

export interface ReportNode {
  name: string;
  units?: string;
  forecast?: string;
  /** The grave notices that name it, and the other notices, by their places among the groups. */
  cautions: number[];
  notes: number[];
}

/** An edge or a confounded pair. `source` and `target` are series; `ends` are the result's own nodes. */
export interface ReportEdge extends Edge {
  ends: [string, string];
  /** What is known of the link, in paragraphs. */
  why: string[];
  cautions: number[];
}

/** What the page's script is given. Nodes and edges are in the order of the picture's ids. */
export interface Payload {
  nodes: ReportNode[];
  edges: ReportEdge[];
  groups: Group[];
  columns: PackedColumn[];
  /** The rows that the columns were sampled from. */
  outOf: number;
  /** The run's own options for its flows, so that the page fits the same model. */
  fitOptions: Record<string, unknown>;
}
