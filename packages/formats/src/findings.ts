// What a result says beside its edges. A caller's graph may use the same names for other things, so each is checked.

import type { Feedback } from "@causeflow/core";
import type { Attributes } from "graphology-types";
import { type AnyGraph, numberOrNothing, shareOrNothing, textOrNothing, textsIn } from "./edges.js";

/** Two variables whose dependence is put down to a hidden cause. */
export interface Confounded {
  pair: [string, string];
  probability?: number;
  strength?: number;
  pValue?: number;
  rows?: number;
  condition?: string;
  linkStability?: number;
  /** After `foldLags`: how many rows the first of the pair comes before the second. */
  lag?: number;
}

export interface Factor {
  name: string;
  share?: number;
  /** The largest first, whatever their sign. */
  loadings: [column: string, loading: number][];
}

export interface Condition {
  level: string;
  rows?: number;
  targets: string[];
  found: string[];
  unmoved: string[];
  explained?: number;
}

export interface RowGroup {
  name: string;
  rows: number;
  /** The largest first, whatever their sign. */
  shifts: [column: string, shift: number][];
}

function entriesOf(graph: AnyGraph, name: string): Attributes[] {
  const entries: unknown = graph.getAttribute(name);
  return Array.isArray(entries) ? entries.filter((entry) => typeof entry === "object" && entry !== null) : [];
}

/** The confounded pairs of which the graph still has both nodes. */
export function confoundedOf(graph: AnyGraph): Confounded[] {
  return entriesOf(graph, "confounded")
    .filter(({ pair }) => textsIn(pair).length === 2 && pair.every((name: string) => graph.hasNode(name)))
    .map(({ pair, probability, strength, pValue, rows, condition, stability, lag }) => ({
      pair,
      probability: shareOrNothing(probability),
      strength: numberOrNothing(strength),
      pValue: numberOrNothing(pValue),
      rows: numberOrNothing(rows),
      condition: textOrNothing(condition),
      linkStability: numberOrNothing(stability?.link),
      lag: numberOrNothing(lag),
    }));
}

/** The arrows that close loops, of which the graph still has both nodes. */
export function feedbackOf(graph: AnyGraph): Feedback[] {
  const isNode = (name: unknown): boolean => typeof name === "string" && graph.hasNode(name);
  return entriesOf(graph, "feedback").filter(({ source, target }) => isNode(source) && isNode(target)) as Feedback[];
}

function largestFirst(graph: AnyGraph, byColumn: Record<string, number> | undefined): [string, number][] {
  return Object.entries(byColumn ?? {})
    .filter(([column, size]) => Number.isFinite(size) && graph.hasNode(column))
    .sort(([, first], [, second]) => Math.abs(second) - Math.abs(first));
}

export function rowGroupsOf(graph: AnyGraph): RowGroup[] {
  return entriesOf(graph, "groups")
    .filter(({ name, rows }) => typeof name === "string" && typeof rows === "number")
    .map(({ name, rows, shifts }) => ({ name, rows, shifts: largestFirst(graph, shifts) }));
}

/** The hidden factors, with their loadings on the graph's nodes. */
export function factorsOf(graph: AnyGraph): Factor[] {
  return entriesOf(graph, "factors")
    .filter(({ name }) => typeof name === "string")
    .map(({ name, share, loadings }) => ({
      name,
      share: numberOrNothing(share),
      loadings: largestFirst(graph, loadings),
    }));
}

export function conditionsOf(graph: AnyGraph): Condition[] {
  return entriesOf(graph, "conditions")
    .filter(({ level }) => typeof level === "string")
    .map(({ level, rows, targets, found, unmoved, explained }) => ({
      level,
      rows: numberOrNothing(rows),
      targets: textsIn(targets),
      found: textsIn(found),
      unmoved: textsIn(unmoved),
      explained: shareOrNothing(explained),
    }));
}
