import { createMatcher, InputError } from "@causeflow/core";
import { findCycle } from "../order.js";
import { instrumentSides } from "./instruments.js";
import { type Arrow, type Knowledge, NO_KNOWLEDGE } from "./knowledge.js";
import type { KnowledgeOptions, Tier } from "./options.js";
import { blocksOf, directedSides, type Resolve, type Sides } from "./rules.js";

/** A node of the graph: a column as it was `lag` rows earlier. */
export interface TimedNode {
  name: string;
  column: string;
  lag: number;
}

/** Turns the knowledge into arrows between positions in `nodes`, or names what is unknown or contradictory in it. */
export function compileKnowledge(options: KnowledgeOptions, nodes: readonly TimedNode[]): Knowledge {
  const names = nodes.map((node) => node.name);
  const { resolve, assertAllKnown } = createResolver(names);
  const atEveryLag = createShifter(nodes);
  const instrumented = instrumentSides(options.instruments, resolve, names);
  const required = [...directedSides(options.require, resolve, "required edge"), ...instrumented].flatMap(atEveryLag);
  const forbidden = [
    ...(options.forbid ?? []).flatMap(blocksOf).map(({ from, to }): Sides => [resolve(from), resolve(to)]),
    ...againstTiers(options.tiers ?? [], resolve, names),
  ].flatMap(atEveryLag);
  const causes = resolve(options.causeOnly ?? []);
  assertAllKnown();

  if (causes.length > 0) forbidden.push([[...names.keys()], atEveryLag([causes, causes]).flatMap(([, to]) => to)]);
  forbidden.push(...againstTime(nodes));
  const byRules = forbidden.length > 0 ? createLookup(names.length, forbidden) : NO_KNOWLEDGE.forbids;
  const knowledge = withInstruments(
    { required: arrowsOf(required, names.length), ...withRegulators(byRules, options, nodes) },
    arrowsOf(instrumented, names.length),
    nodes,
  );
  assertConsistent(knowledge, names);
  return knowledge;
}

/** The columns that the regulators stand for, and the names that stand for none. */
export function findRegulators(
  regulators: readonly string[],
  nodes: readonly TimedNode[],
): { found: Set<string>; absent: string[] } {
  const columns = [...new Set(nodes.map(({ column }) => column))];
  const matches = regulators.map(createMatcher(columns));
  return {
    found: new Set(matches.flat().map((at) => columns[at])),
    absent: regulators.filter((_, at) => matches[at].length === 0),
  };
}

/** Any series may still depend on its own past. */
function withRegulators(
  forbids: Knowledge["forbids"],
  { regulators }: KnowledgeOptions,
  nodes: readonly TimedNode[],
): Omit<Knowledge, "required"> {
  if (!regulators) return { forbids };
  const { found } = findRegulators(regulators, nodes);
  const mayCause = nodes.map(({ column }) => found.has(column));
  return {
    causes: [...nodes.keys()].filter((node) => mayCause[node]),
    forbids: (source, target) =>
      (!mayCause[source] && nodes[source].column !== nodes[target].column) || forbids(source, target),
  };
}

/** An instrument has no cause but its own past, and no effect but those named for it, whoever the regulators are. */
function withInstruments(knowledge: Knowledge, instruments: Arrow[], nodes: readonly TimedNode[]): Knowledge {
  if (instruments.length === 0) return knowledge;
  const moved = new Map(instruments.map(([instrument]) => [nodes[instrument].column, new Set<string>()]));
  for (const [instrument, target] of instruments) moved.get(nodes[instrument].column)?.add(nodes[target].column);
  const movedBy = nodes.map(({ column }) => moved.get(column));
  return {
    ...knowledge,
    instruments,
    forbids(source, target) {
      const [from, to] = [nodes[source], nodes[target]];
      if (from.column === to.column || !(movedBy[source] || movedBy[target])) return knowledge.forbids(source, target);
      return !movedBy[source]?.has(to.column) || from.lag < to.lag;
    },
  };
}

/** The same knowledge for some of the nodes: `kept[i]` is the position that node `i` had before. */
export function restrictKnowledge(
  { required, forbids, causes, instruments }: Knowledge,
  kept: readonly number[],
): Knowledge {
  const positions = new Map(kept.map((before, position) => [before, position]));
  const moved = ([from, to]: Arrow): Arrow[] => {
    const [source, target] = [positions.get(from), positions.get(to)];
    return source === undefined || target === undefined ? [] : [[source, target]];
  };
  return {
    required: required.flatMap(moved),
    instruments: instruments?.flatMap(moved),
    forbids: (source, target) => forbids(kept[source], kept[target]),
    causes: causes?.flatMap((cause) => positions.get(cause) ?? []).sort((a, b) => a - b),
  };
}

/** Unknown names are gathered, to be reported all at once. */
function createResolver(names: readonly string[]): { resolve: Resolve; assertAllKnown(): void } {
  const match = createMatcher(names);
  const unknown = new Set<string>();
  return {
    resolve: (patterns) =>
      patterns.flatMap((pattern) => {
        const positions = match(pattern);
        if (positions.length === 0) unknown.add(JSON.stringify(pattern));
        return positions;
      }),
    assertAllKnown() {
      if (unknown.size === 0) return;
      throw new InputError(
        `The knowledge names ${[...unknown].join(", ")}, but no such column is among those analysed.`,
      );
    },
  };
}

function againstTiers(tiers: readonly Tier[], resolve: Resolve, names: readonly string[]): Sides[] {
  const members = tiers.map((tier) => [...new Set(resolve(Array.isArray(tier) ? tier : tier.columns))]);
  const placed = new Set<number>();
  for (const member of members.flat()) {
    if (placed.has(member)) throw new InputError(`${JSON.stringify(names[member])} is in two tiers.`);
    placed.add(member);
  }
  return tiers.map((tier, at): Sides => {
    const { forbidWithin = false, onlyNext = false } = Array.isArray(tier) ? {} : tier;
    const barred = members.filter(
      (_, other) => other < at || (other === at ? forbidWithin : onlyNext && other > at + 1),
    );
    return [members[at], barred.flat()];
  });
}

/** No arrow points into the past. */
function againstTime(nodes: readonly TimedNode[]): Sides[] {
  const where = (holds: (lag: number) => boolean): number[] => nodes.flatMap((node, at) => (holds(node.lag) ? at : []));
  return [...new Set(nodes.map((node) => node.lag))]
    .filter((lag) => lag > 0)
    .map((past): Sides => [where((lag) => lag < past), where((lag) => lag === past)]);
}

/** What is known of the present held at every earlier time too. */
function createShifter(nodes: readonly TimedNode[]): (sides: Sides) => Sides[] {
  const positions = new Map(nodes.map((node, at) => [`${node.lag} ${node.column}`, at]));
  const shift = (side: readonly number[], by: number): number[] =>
    side.flatMap((at) => positions.get(`${nodes[at].lag + by} ${nodes[at].column}`) ?? []);
  const lags = [...new Set([0, ...nodes.map((node) => node.lag)])];
  return ([from, to]) => lags.map((by) => [shift(from, by), shift(to, by)]);
}

/** One bit for each ordered pair, filled 32 at a time. */
function createLookup(count: number, blocks: readonly Sides[]): Knowledge["forbids"] {
  const words = Math.ceil(count / 32);
  const bits = new Int32Array(count * words);
  for (const [from, to] of blocks) {
    const targets = new Int32Array(words);
    for (const target of to) targets[target >>> 5] |= 1 << target;
    for (const source of from) for (let word = 0; word < words; word++) bits[source * words + word] |= targets[word];
  }
  return (source, target) => (bits[source * words + (target >>> 5)] & (1 << target)) !== 0;
}

function arrowsOf(blocks: readonly Sides[], count: number): Arrow[] {
  const codes = blocks.flatMap(([from, to]) => from.flatMap((source) => to.map((target) => source * count + target)));
  return [...new Set(codes)].sort((a, b) => a - b).map((code) => [Math.floor(code / count), code % count]);
}

function assertConsistent({ required, forbids }: Knowledge, names: readonly string[]): void {
  const path = (positions: readonly number[]): string => positions.map((at) => names[at]).join(" -> ");
  const cycle = findCycle(names.length, required);
  if (cycle) throw new InputError(`The required edges form a cycle: ${path(cycle)}.`);
  const clash = required.find(([source, target]) => forbids(source, target));
  if (clash) {
    throw new InputError(
      `The edge ${path(clash)} is both required and forbidden (by a rule, a tier, a cause-only column, the regulators, an instrument or the order of time).`,
    );
  }
}
