// What every answer rests on: a graph, the fits of its data, and what the search may have missed.
import { reachable } from "@causeflow/graph";
import type { FittedWorld } from "./fitted-world.js";
import type { Remark } from "./remark.js";
import type { Input, MechanismQuestion, Pair } from "./structure.js";
import { now, type Structure } from "./structure.js";

/** A graph with the fits of its data. */
export interface Grounds {
  /** One for each draw of the hidden factors. */
  worlds: FittedWorld[];
  structure: Structure;
  /** For a graph that a search found: whether a link that it lacks may still be there. A caller's own lacks none. */
  mayCause?(source: Input, target: number): boolean;
}

/** What an answer rests on. */
export interface Standing {
  identified: boolean;
  /** The pairs whose doubt is enough to change the answer. It may take several together, which are not listed. */
  open: Pair[];
  remarks: Remark[];
}

/** The variables that a change of the cause could reach within its row, by links found or missed. */
export function withinReach({ structure, mayCause }: Grounds, cause: number): Set<number> {
  const reached = reachable(structure.presentChildren, cause);
  if (!mayCause) return reached;
  const earlier = reachable(structure.with(structure.links.filter(({ given }) => given)).presentParents, cause);
  let left = [...structure.parents.keys()].filter((variable) => !reached.has(variable) && !earlier.has(variable));
  for (const source of reached) {
    for (const target of left) if (mayCause(now(source), target)) reached.add(target);
    left = left.filter((variable) => !reached.has(variable));
  }
  return reached;
}

/** The loops, instruments and stand-ins for hidden causes that these mechanisms use. */
export function remarksOn(world: FittedWorld, questions: readonly MechanismQuestion[]): Remark[] {
  return questions.flatMap((question): Remark[] => {
    const variables = question.loop?.members.map(({ child }) => child);
    return [...(variables ? [{ code: "loop" as const, variables }] : []), ...(world.mechanism(question).remarks ?? [])];
  });
}
