// From each link's own verdict to one acyclic graph.
import { DECIDED_CONFIDENCE, logistic } from "@causeflow/core";
import { type Direction, type Knowledge, Pdag, pairKey } from "@causeflow/graph";
import { Propagator } from "@causeflow/pc";
import type { Prior, Verdict } from "./verdict.js";

/** A lead of this many nats is the experiments' own word, even if nothing else spoke for the arrow. */
export const TELLING_LEAD = Math.log(DECIDED_CONFIDENCE / (1 - DECIDED_CONFIDENCE));
/** How often two links that the search did not make collide do not. */
const NON_COLLIDER_CONFIDENCE = 0.97;
/** It could tell only if the dependence along them was about this many standard errors. */
const VISIBLE_TRACE = 4;

/**
 * Directs the links, surest first. Arrows have the basis "intervention" or "knowledge", "propagation" where they follow
 * from those, and otherwise "tie-break". A link that can point neither way without a cycle is left undirected.
 */
export function arrange(
  count: number,
  verdicts: ReadonlyMap<number, Verdict>,
  priors: ReadonlyMap<number, Prior>,
  { required, forbids }: Knowledge,
): Pdag {
  const neighbours = Array.from({ length: count }, (): number[] => []);
  for (const { source, target } of verdicts.values()) {
    neighbours[source].push(target);
    neighbours[target].push(source);
  }
  const graph = new Pdag({ neighbours });
  const priorOf = (a: number, b: number): Prior | undefined => {
    const prior = priors.get(pairKey(a, b));
    return prior?.found && !prior.confounded ? prior : undefined;
  };
  const nonCollider = (x: number, middle: number, y: number): number => {
    const sides = [priorOf(x, middle), priorOf(y, middle)];
    if (graph.adjacent(x, y) || priors.get(pairKey(x, y))?.found || sides.includes(undefined)) return 0;
    if (sides.every((side) => side?.target === middle && side.logOdds > 0)) return 0;
    const [first, second] = [x, y].map((end) => verdicts.get(pairKey(end, middle))?.dependence);
    const trace = first && second ? first.strength * second.strength * Math.sqrt(Math.min(first.rows, second.rows)) : 0;
    return 0.5 + (NON_COLLIDER_CONFIDENCE - 0.5) * logistic(trace - VISIBLE_TRACE);
  };
  const permits = (source: number, target: number): boolean => {
    const verdict = verdicts.get(pairKey(source, target));
    return !forbids(source, target) && (verdict?.source === source || (verdict?.logOdds ?? 0) < TELLING_LEAD);
  };
  const arrowOf = ({ source, target, logOdds }: Verdict, basis: Direction["basis"]): Direction => ({
    source,
    target,
    basis,
    confidence: logistic(logOdds),
  });

  const surestFirst = [...verdicts.values()].sort((a, b) => (a.logOdds === b.logOdds ? 0 : b.logOdds - a.logOdds));
  for (const [source, target] of required) graph.direct({ source, target, basis: "knowledge", confidence: 1 });
  for (const verdict of surestFirst) {
    if (forbids(verdict.target, verdict.source)) graph.direct(arrowOf(verdict, "knowledge"));
  }
  const propagator = new Propagator(graph, nonCollider, permits);
  for (const verdict of surestFirst) {
    if (Math.min(verdict.lead, verdict.logOdds) >= TELLING_LEAD) propagator.offer(arrowOf(verdict, "intervention"));
  }
  propagator.settle();

  for (const verdict of surestFirst) {
    const { source, target } = verdict;
    if (!graph.undirected[source].has(target) || graph.direct(arrowOf(verdict, "tie-break"))) continue;
    if (!forbids(target, source)) graph.direct({ source: target, target: source, basis: "tie-break", confidence: 0.5 });
  }
  return graph;
}
