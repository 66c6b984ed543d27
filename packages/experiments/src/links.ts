// Which links the experiments call into question, and which they suggest.
import { ascending, type Knowledge, type Pdag, reachable } from "@causeflow/graph";
import type { Experiment } from "./experiment.js";
import type { Prior, Verdict } from "./verdict.js";

/** A target that was found may instead be an effect of this many of the condition's other targets. */
const MAX_SUSPECTS = 4;

/** The causes that might explain a target away: the other targets of its conditions, named ones first. */
export function suspectedLinks(experiment: Experiment, knowledge: Knowledge, graph: Pdag, found: number[][]): Prior[] {
  const targetsOf = experiment.isControl.map((): number[] => []);
  for (const acting of [experiment.namedIn, found]) {
    for (const [variable, levels] of acting.entries()) for (const level of levels) targetsOf[level].push(variable);
  }
  return found.flatMap((levels, target) => {
    if (levels.length === 0 || experiment.variables[target].lag) return [];
    const below = reachable(graph.children, target);
    const cleanestFirst = levels.toSorted((a, b) => targetsOf[a].length - targetsOf[b].length);
    return [...new Set(cleanestFirst.flatMap((level) => targetsOf[level].slice(0, MAX_SUSPECTS)))]
      .filter((source) => !below.has(source) && !graph.adjacent(source, target) && !knowledge.forbids(source, target))
      .slice(0, MAX_SUSPECTS)
      .map((source) => ({ source, target, logOdds: 0, confounded: false, found: false }));
  });
}

/** For each variable, its ancestors that share a hidden cause with it, which would bend the slopes on the way down. */
export function ancestralPartners(graph: Pdag, verdicts: ReadonlyMap<number, Verdict>): number[][] {
  const partners = graph.parents.map((): number[] => []);
  for (const { source, target, confounded } of verdicts.values()) {
    if (confounded && reachable(graph.children, source).has(target)) partners[target].push(source);
    if (confounded && reachable(graph.children, target).has(source)) partners[source].push(target);
  }
  return partners.map(ascending);
}

/** Where the rounds go in a circle, what changes along it is not settled, and no link is given up for it. */
export function steadied(verdict: Verdict, lap: readonly (Verdict | undefined)[]): Verdict {
  const agrees = (other?: Verdict): boolean =>
    other?.confounded === verdict.confounded && (verdict.confounded || other.source === verdict.source);
  if (lap.every(agrees)) return verdict;
  return {
    ...(verdict.confounded ? (lap.find((other) => other && !other.confounded) ?? verdict) : verdict),
    unsteady: true,
  };
}

/** The best candidate for each target, since two changes to one family may each make the other wrong. */
export function onePerTarget<Item extends { target: number }>(items: Item[], merit: (item: Item) => number): Item[] {
  return [...new Map(items.toSorted((a, b) => merit(a) - merit(b)).map((item) => [item.target, item])).values()];
}
