// From the ledger to what the model is asked.

import type { Edge } from "@causeflow/graph";
import type { Measures, PairRecord, State } from "@causeflow/stage";
import { prefixed } from "@causeflow/stage";
import type { Allowed } from "./outcomes.js";

/** How each end fares as a cause, and as an effect, in its other links. */
const OF_OTHER_LINKS = ["lead", "sureness", "curveLead", "dependence", "unscreened", "observed.coskew"];
/** The table is known by the means of these over its links, by the lesser and the greater side of these, and by its columns. */
const TABLE_SHARED = [
  "misfit",
  "noiseDependence",
  "explainedAway",
  "strengthened",
  "triangles",
  "strength",
  "surprise",
  "explained",
  "open",
  "experiments.neither",
];
const TABLE_SIDES = [
  "dependence",
  "dependenceSize",
  "curveDependence",
  "lineDependence",
  "lead",
  "leadOverRanks",
  "bend",
  "spread",
  "pc.collider",
  "linksSaved",
  "leaks",
  "overshoot",
  "ica.slope",
];
const TABLE_COLUMNS = [
  "ties",
  "skew",
  "tails",
  "order",
  "usualCorrelation",
  "ica.shared",
  "ica.strays",
  "observed.usualCorrelation",
  "memory",
];
/** A table is taken to have this many links more, which show nothing. */
const IMAGINED_LINKS = 1;

/** One edge, as a question for the model. */
export interface Case {
  edge: Edge;
  record: PairRecord;
  allowed: Allowed;
  /** Whether its source is a lagged copy, and whether that is of its own target. */
  isLead: boolean;
  isMemory: boolean;
  /** The groups of measures with the edge's source as the cause, and with its target. */
  ways: Record<string, Measures>[];
}

function meansOf<Item>(
  items: readonly Item[],
  names: readonly string[],
  measure: (item: Item, name: string) => number,
): Measures {
  const meanOf = (name: string): number =>
    items.reduce((sum, item) => sum + measure(item, name), 0) / (items.length + IMAGINED_LINKS);
  return Object.fromEntries(names.map((name) => [name, meanOf(name)]));
}

function tableOf({ ledger }: State, found: readonly PairRecord[], all: number): Measures {
  const sides = (pick: typeof Math.min): Measures =>
    meansOf(found, TABLE_SIDES, ({ sides: [a, b] }, name) => pick(a[name] ?? 0, b[name] ?? 0));
  return {
    ...ledger.table,
    misses: Math.log((1 + all) / (1 + found.length)),
    ...prefixed(
      "links",
      meansOf(found, TABLE_SHARED, ({ shared }, name) => shared[name] ?? 0),
    ),
    ...prefixed("lesser", sides(Math.min)),
    ...prefixed("greater", sides(Math.max)),
    ...prefixed(
      "columns",
      meansOf([...ledger.columns.values()], TABLE_COLUMNS, (own, name) => own[name] ?? 0),
    ),
  };
}

/** For an end of a link, how much more the same measures speak for it as a cause than as an effect in its other links. */
function otherLinks(found: readonly PairRecord[]): (record: PairRecord, side: number, isFound: boolean) => Measures {
  const leanOf = ({ sides }: PairRecord, side: number): number[] =>
    OF_OTHER_LINKS.map((name) => (sides[side][name] ?? 0) - (sides[1 - side][name] ?? 0));
  const totals = new Map<string, { count: number; sums: number[] }>();
  for (const record of found) {
    for (const [side, end] of record.ends.entries()) {
      const { count = 0, sums = [] } = totals.get(end) ?? {};
      totals.set(end, { count: count + 1, sums: leanOf(record, side).map((lean, at) => lean + (sums[at] ?? 0)) });
    }
  }
  return (record, side, isFound) => {
    const { count = 0, sums = [] } = totals.get(record.ends[side]) ?? {};
    const own = isFound ? leanOf(record, side) : [];
    return Object.fromEntries(
      sums.map((sum, at) => [OF_OTHER_LINKS[at], (sum - (own[at] ?? 0)) / (count - Number(isFound) + IMAGINED_LINKS)]),
    );
  };
}

export function casesOf(state: State): Case[] {
  const { ledger, nodes, knowledge, edges } = state;
  const positions = new Map(nodes.map(({ name }, at) => [name, at]));
  const required = new Set(knowledge.required.map(String));
  const records = edges.map(({ source, target }) => ledger.of(source, target));
  const ends = records.map((record) => record.ends.map((end) => positions.get(end) ?? -1));
  const isToday = ends.map(([source]) => nodes[source].lag === 0);
  const isFound = edges.map(({ missed }, at) => isToday[at] && !missed);
  const found = records.filter((_, at) => isFound[at]);
  const [table, others] = [tableOf(state, found, isToday.filter(Boolean).length), otherLinks(found)];
  const isTaken = Boolean(state.links) || typeof state.settings.test === "function";
  return edges.map((edge, at) => {
    const record = records[at];
    const [source, target] = ends[at];
    const [must, mustReverse] = [`${[source, target]}`, `${[target, source]}`].map((arrow) => required.has(arrow));
    const allowed = {
      forward: !mustReverse && !knowledge.forbids(source, target),
      backward: !must && isToday[at] && !knowledge.forbids(target, source),
      unlinked: !(must || mustReverse || isTaken),
    };
    const columns = ends[at].map((end) => ledger.columns.get(nodes[end].column) ?? {});
    const elsewhere = [0, 1].map((side) => others(record, side, isFound[at]));
    const known = { given: Number(!allowed.unlinked), oneWay: Number(allowed.forward !== allowed.backward) };
    const ways = [0, 1].map((side) => ({
      table,
      known: { ...known, barred: Number(!(side === 0 ? allowed.forward : allowed.backward)) },
      pair: record.shared,
      way: record.sides[side],
      rival: record.sides[1 - side],
      cause: columns[side],
      effect: columns[1 - side],
      causeElsewhere: elsewhere[side],
      effectElsewhere: elsewhere[1 - side],
    }));
    return {
      edge,
      record,
      allowed,
      ways,
      isLead: !isToday[at],
      isMemory: nodes[source].column === nodes[target].column,
    };
  });
}
