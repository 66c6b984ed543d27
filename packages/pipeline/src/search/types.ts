import type { Basis, Dataset, EdgeAttributes, Notice, Separation } from "@causeflow/core";
import type { Arrow, Knowledge } from "@causeflow/pc";
import type { Task, TaskResult, TaskSettings } from "./tasks.js";

export type Stage = "skeleton" | "cpdag" | "orient" | "refine";

export interface FoundEdge {
  source: string;
  target: string;
  undirected: boolean;
  attributes: EdgeAttributes;
}

/** What a search knows, by variable name. */
export interface Findings {
  kind: "dag" | "cpdag";
  edges: FoundEdge[];
  separations: Separation[];
  notices: Notice[];
}

export type SearchEvent =
  | { type: "stage"; stage: Stage }
  | { type: "edge-removed"; pair: [string, string]; given: string[]; pValue: number }
  | { type: "edge-directed"; source: string; target: string; basis: Basis; confidence: number }
  | { type: "cpdag"; findings: Findings };

/** A caller's own test: one answer for each question, in order. Variables go by name. */
export type CustomTest = (
  questions: { x: string; y: string; given: string[] }[],
) => Promise<{ pValue: number; strength?: number }[]> | { pValue: number; strength?: number }[];

/** A caller's own direction scorer: for each question, the probability that x causes y. */
export type CustomScorer = (
  questions: { x: string; y: string; parentsOfX: string[]; parentsOfY: string[] }[],
) => Promise<number[]> | number[];

export interface SearchRequest {
  dataset: Dataset;
  knowledge: Knowledge;
  settings: TaskSettings;
  /** The tests' level; by default it tightens as the variables grow in number. */
  alpha?: number;
  /** The largest conditioning set. */
  maxDepth?: number;
  refine: boolean;
  stopAfter?: "cpdag";
  /** A caller's graph to direct, in place of PC: its arrows are kept, and no link is added or dropped. */
  start?: { arrows: readonly Arrow[]; links: readonly Arrow[] };
  customTest?: CustomTest;
  customScorer?: CustomScorer;
}

/** The scheduler, as a search sees it. */
export interface SearchContext {
  /** Resolves to one result for each task, in order. It rejects to stop the search. */
  run<Kind extends Task>(tasks: readonly Kind[]): Promise<TaskResult<Kind>[]>;
  emit(event: SearchEvent): void;
}

export interface Search {
  /** The level and the depth in force, with defaults resolved. */
  readonly limits: { alpha: number; maxDepth: number };
  finish(): Promise<Findings>;
  /** The graph so far, after `finish` was stopped: acyclic, with unfinished links marked provisional. */
  soFar(): Findings;
}
