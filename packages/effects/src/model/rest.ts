// Loops at their resting point: each member as a function of what reaches it from outside (the reduced form).
import { reachable } from "@causeflow/graph";
import { distinctInputs, type Flow, type MechanismQuestion, type Structure } from "./structure.js";

/** The graph without cycles, once the variables in `set` no longer follow their causes. */
export function atRest(structure: Structure, set: readonly number[]): Flow {
  const resting = new Map<number, MechanismQuestion>();
  for (const child of structure.parents.keys()) {
    const members = structure.loopOf(child);
    if (members.length === 0) continue;
    const isFree = (variable: number): boolean => members.includes(variable) && !set.includes(variable);
    const upstream = structure.presentParents.map((own, variable) => (isFree(variable) ? own.filter(isFree) : []));
    const free = [...reachable(upstream, child)].sort((a, b) => a - b);
    const isOutside = (variable: number): boolean => (isFree(child) ? !isFree(variable) : !members.includes(variable));
    const inputs = free.flatMap((member) => structure.parents[member]);
    const parents = distinctInputs(inputs.filter(({ variable, lag }) => lag > 0 || isOutside(variable)));
    const { loop, ...question } = structure.questionFor(child);
    resting.set(child, { ...question, parents, loop: loop && { ...loop, free } });
  }
  return {
    count: structure.count,
    lagged: structure.lagged,
    parents: structure.parents.map((own, child) => resting.get(child)?.parents ?? own),
    questionFor: (child) => resting.get(child) ?? structure.questionFor(child),
  };
}
