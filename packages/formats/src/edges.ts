import { type EdgeAttributes, InputError } from "@causeflow/core";
import { isLaggedCopy } from "@causeflow/graph";
import type { AbstractGraph, Attributes } from "graphology-types";

/** A result, or any other graphology graph: what it lacks of a result's attributes is left out. */
export type AnyGraph = AbstractGraph;

export function checkGraph(graph: AnyGraph): void {
  if (typeof graph?.export !== "function") {
    throw new InputError("This is not a graphology graph. For a graph's JSON, pass `await parseGraph(text)`.");
  }
}

/** An edge and the evidence on it. */
export interface Edge {
  /** The edge's key in the graph, which `foldLags` keeps. */
  key: string;
  source: string;
  target: string;
  directed: boolean;
  /** A directed edge that does not say otherwise is taken at its word. */
  decided: boolean;
  provisional: boolean;
  /** Set on an arrow that closes a loop, which `withFeedback` has put among the edges. */
  feedback?: boolean;
  /** Of the arrow, or of a confounded pair's hidden cause. */
  probability?: number;
  linkProbability?: number;
  basis?: string;
  confidence?: number;
  strength?: number;
  pValue?: number;
  rows?: number;
  linkStability?: number;
  directionStability?: number;
  /** Codes of core's DOUBTS, or of a later release's. */
  doubts?: string[];
  effect?: { slope: number; low: number; high: number };
  /** Where a file gave the effect's sign alone. `signOf` has the sign either way. */
  sign?: number;
  actsOn?: EdgeAttributes["actsOn"];
  condition?: string;
  period?: EdgeAttributes["period"];
  test?: EdgeAttributes["test"];
  /** How many rows the cause comes before the effect; undefined within one row. */
  lag?: number;
  /** Set where this is no arrow between variables, but a confounded pair or a factor's loading. */
  hiddenCause?: "pair" | "factor";
}

export function numberOrNothing(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function shareOrNothing(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && value <= 1 ? value : undefined;
}

export function textOrNothing(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function textsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

export function effectIn(value: Attributes | undefined): Edge["effect"] {
  return [value?.slope, value?.low, value?.high].every(Number.isFinite) ? (value as Edge["effect"]) : undefined;
}

function findingsOn({ doubts, effect, sign, actsOn, condition, period, test, hiddenCause }: Attributes): Partial<Edge> {
  return {
    doubts: textsIn(doubts).length > 0 ? textsIn(doubts) : undefined,
    effect: effectIn(effect),
    sign: [-1, 0, 1].includes(sign) ? sign : undefined,
    hiddenCause: ["pair", "factor"].includes(hiddenCause) ? hiddenCause : undefined,
    actsOn: ["mean", "spread", "both"].includes(actsOn) ? actsOn : undefined,
    condition: textOrNothing(condition),
    period: ["throughout", "in-part"].includes(period?.holds) ? period : undefined,
    test: typeof test?.method === "string" ? test : undefined,
  };
}

/** 1 where the cause raises the effect, -1 where it lowers it, and 0 where the interval leaves that open. */
export function signOf({ effect, sign = 0 }: Pick<Edge, "effect" | "sign">): number {
  return effect ? Number(effect.low > 0) - Number(effect.high < 0) : sign;
}

/** The edges in the graph's order. Another tool may use our attributes' names for other things, so each is checked. */
export function edgesOf(graph: AnyGraph): Edge[] {
  return graph.mapEdges((key, attributes, source, target, from, to, undirected) => ({
    key,
    source,
    target,
    directed: !undirected,
    decided: !undirected && attributes.decided !== false && attributes.hiddenCause !== "factor",
    provisional: attributes.provisional === true,
    feedback: attributes.feedback === true || undefined,
    probability: undirected && !attributes.hiddenCause ? undefined : shareOrNothing(attributes.probability),
    linkProbability: shareOrNothing(attributes.linkProbability),
    basis: textOrNothing(attributes.basis),
    confidence: undirected ? undefined : numberOrNothing(attributes.confidence),
    strength: numberOrNothing(attributes.strength),
    pValue: numberOrNothing(attributes.pValue),
    rows: numberOrNothing(attributes.rows),
    linkStability: numberOrNothing(attributes.stability?.link),
    directionStability: undirected ? undefined : numberOrNothing(attributes.stability?.direction),
    ...findingsOn(attributes),
    ...(undirected && { effect: undefined, sign: undefined }),
    lag: isLaggedCopy(from) && !isLaggedCopy(to) ? from.lag : numberOrNothing(attributes.lag) || undefined,
  }));
}

export function isIncomplete(graph: AnyGraph): boolean {
  return graph.getAttribute("complete") === false;
}
