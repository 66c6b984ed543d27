import type { Dataset } from "@causeflow/core";
import { type Arrow, findCycle, type Knowledge, type TimedNode } from "@causeflow/graph";

/** The knowledge that a total's causes are its parts and nothing else, where the caller's own does not say otherwise. */
export function withIdentities(knowledge: Knowledge, { variables }: Dataset, nodes: readonly TimedNode[]): Knowledge {
  const positionOf = (wanted: string): number => nodes.findIndex(({ name }) => name === wanted);
  const causesOf = new Map<number, Set<number>>();
  const bypassersOf = new Map<number, Set<number>>();
  const required = [...knowledge.required];
  for (const { name, derived } of variables) {
    if (!derived) continue;
    const total = positionOf(name);
    const given = required.flatMap(([from, to]) => (to === total ? from : []));
    const added = derived.parts.map(positionOf).filter((part) => !given.includes(part));
    const arrows = added.map((part): Arrow => [part, total]);
    if (added.some((part) => knowledge.forbids(part, total)) || findCycle(nodes.length, [...required, ...arrows]))
      continue;
    required.push(...arrows);
    causesOf.set(total, new Set([...given, ...added]));
    const isOpen = (other: number): boolean => !required.some(([from, to]) => from === total && to === other);
    bypassersOf.set(total, new Set(derived.bypassing.map(positionOf).filter(isOpen)));
  }
  if (causesOf.size === 0) return knowledge;
  return {
    ...knowledge,
    required: required.sort((a, b) => a[0] - b[0] || a[1] - b[1]),
    forbids: (from, to) =>
      causesOf.get(to)?.has(from) === false || bypassersOf.get(from)?.has(to) || knowledge.forbids(from, to),
  };
}
