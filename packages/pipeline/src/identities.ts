import type { Dataset } from "@causeflow/core";
import { type Arrow, findCycle, type Knowledge, type TimedNode } from "@causeflow/graph";

/** The knowledge that a total's causes are its parts and nothing else, where the caller's own does not say otherwise. */
export function withIdentities(knowledge: Knowledge, { variables }: Dataset, nodes: readonly TimedNode[]): Knowledge {
  const positionOf = (wanted: string): number => nodes.findIndex(({ name }) => name === wanted);
  return variables.reduce((known, { name, parts }) => {
    if (!parts) return known;
    const total = positionOf(name);
    const causes = new Set([
      ...parts.map(positionOf),
      ...known.required.flatMap(([from, to]) => (to === total ? from : [])),
    ]);
    const arrows = [...causes].map((cause): Arrow => [cause, total]);
    const required = [...known.required.filter(([, to]) => to !== total), ...arrows].sort(
      (a, b) => a[0] - b[0] || a[1] - b[1],
    );
    if (arrows.some(([cause]) => known.forbids(cause, total)) || findCycle(nodes.length, required)) return known;
    return { ...known, required, forbids: (from, to) => (to === total ? !causes.has(from) : known.forbids(from, to)) };
  }, knowledge);
}
