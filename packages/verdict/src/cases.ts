// From the ledger to what the model is asked.

import type { Edge } from "@causeflow/graph";
import type { Measures, PairRecord, State } from "@causeflow/stage";
import type { Allowed } from "./outcomes.js";

/** One edge, as a question. */
export interface Case {
  edge: Edge;
  record: PairRecord;
  allowed: Allowed;
  /** Whether its source is a lagged copy, and whether that is of its own target. */
  isLead: boolean;
  isMemory: boolean;
}

/** All that the model sees of a table, as plain JSON and without a name. */
export interface Dossier {
  table: Measures;
  columns: Measures[];
  /** Their `ends` are places among the columns. A lagged copy counts as its column. */
  pairs: (Pick<PairRecord, "shared" | "sides"> & { ends: readonly [number, number]; allowed: Allowed })[];
}

/** The cases, and the dossier that has a pair for each. */
export interface Docket {
  cases: Case[];
  dossier: Dossier;
}

export function docketOf(state: State): Docket {
  const { ledger, nodes, knowledge, edges } = state;
  const positions = new Map(nodes.map(({ name }, at) => [name, at]));
  const required = new Set(knowledge.required.map(String));
  const isTaken = Boolean(state.links) || typeof state.settings.test === "function";
  const cases = edges.map((edge): Case => {
    const record = ledger.of(edge.source, edge.target);
    const [source, target] = record.ends.map((end) => positions.get(end) ?? -1);
    const [must, mustReverse] = [`${[source, target]}`, `${[target, source]}`].map((arrow) => required.has(arrow));
    const isLead = nodes[source].lag > 0;
    const allowed = {
      forward: !mustReverse && !knowledge.forbids(source, target),
      backward: !must && !isLead && !knowledge.forbids(target, source),
      unlinked: !(must || mustReverse || isTaken),
    };
    return { edge, record, allowed, isLead, isMemory: nodes[source].column === nodes[target].column };
  });
  const columnOf = (node: string): string => nodes[positions.get(node) ?? -1].column;
  const names = new Set([...ledger.columns.keys(), ...cases.flatMap(({ record }) => record.ends.map(columnOf))]);
  const places = new Map([...names].map((name, at) => [name, at]));
  const placeOf = (node: string): number => places.get(columnOf(node)) ?? -1;
  const pairs = cases.map(({ record: { ends, shared, sides }, allowed }) => ({
    ends: [placeOf(ends[0]), placeOf(ends[1])] as const,
    shared,
    sides,
    allowed,
  }));
  const columns = [...names].map((name) => ledger.columns.get(name) ?? {});
  return { cases, dossier: { table: ledger.table, columns, pairs } };
}
