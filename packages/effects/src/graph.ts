// A result, or a caller's own graph, as links among a table's columns.

import { type Doubt, InputError, listed } from "@causeflow/core";
import { type GivenEdge, type GivenGraph, isUndirected, laggedName, reachable } from "@causeflow/graph";
import * as z from "zod";
import { EVEN } from "./model/possibilities.js";
import type { Hidden } from "./model/structure.js";
import { byInput, type Input, type Link, type Pair, presentAmong, Structure } from "./model/structure.js";

/** The doubts that are about the link itself, and not its direction. */
const LINK_DOUBTS: readonly unknown[] = ["weak-link", "indirect", "hidden-cause"] satisfies Doubt[];
/** The chance of a doubt that an undecided arrow has no figure for. */
const UNSTATED = 0.25;

const chance = z.number().min(0).max(1).optional().catch(undefined);
const chances = z.object({ probability: chance, linkProbability: chance, confidence: chance });
const confoundedSchema = z.array(z.object({ pair: z.tuple([z.string(), z.string()]), probability: chance })).catch([]);

export interface NodeSource {
  column: string;
  lag: number;
}

/** A node is a column, or one as it was some rows earlier. */
export function sourceOf(name: string, isColumn: (name: string) => boolean): NodeSource | undefined {
  if (isColumn(name)) return { column: name, lag: 0 };
  const lag = Number(/[1-9]\d*$/.exec(name)?.[0] ?? 0);
  const column = name.slice(0, name.length - laggedName("", lag).length);
  return laggedName(column, lag) === name && isColumn(column) ? { column, lag } : undefined;
}

export function nodeSources({ nodes }: GivenGraph, columns: ReadonlySet<string>): Map<string, NodeSource> {
  const sources = new Map<string, NodeSource>();
  for (const { key } of nodes) {
    const source = sourceOf(key, (name) => columns.has(name));
    if (source) sources.set(key, source);
  }
  const lacking = nodes.map(({ key }) => key).filter((name) => !sources.has(name));
  if (lacking.length > 0) throw new InputError(`The graph has ${listed(lacking)}, which the data has no column for.`);
  return sources;
}

/** An arrow of a caller's own has neither probabilities nor `decided`, and is taken at its word. */
function doubtsOf(edge: GivenEdge, lag: number): Omit<Link, "source" | "target"> {
  const { decided, doubts, basis, provisional } = edge.attributes;
  const { probability, linkProbability, confidence = 1 } = chances.parse(edge.attributes);
  if (isUndirected(edge) && lag === 0) return { turns: EVEN, undirected: true };
  if (basis === "knowledge" && decided !== false) return { given: true };
  if (probability !== undefined) {
    const linked = lag > 0 ? probability : Math.max(probability, linkProbability ?? 1);
    return { turns: linked - probability, vanishes: 1 - linked };
  }
  if (decided !== false) return { turns: lag > 0 ? 0 : 1 - confidence };
  const reasons: unknown[] = Array.isArray(doubts) ? doubts : [];
  const ofLink = reasons.filter((doubt) => LINK_DOUBTS.includes(doubt)).length;
  const mayTurn = lag === 0 && basis !== "knowledge" && (ofLink === 0 || ofLink < reasons.length);
  return {
    turns: lag > 0 ? 0 : Math.max(1 - confidence, mayTurn ? UNSTATED : 0),
    vanishes: !mayTurn || provisional === true || ofLink > 0 ? UNSTATED : 0,
  };
}

function linksOf({ edges }: GivenGraph, inputs: ReadonlyMap<string, Input>): Link[] {
  return edges.flatMap((edge) => {
    if (edge.source === edge.target) {
      throw new InputError(
        `The edge ${edge.source} -> ${edge.target} leads nowhere. Write a series' own past as ${laggedName(edge.source, 1)}.`,
      );
    }
    const ends = [edge.source, edge.target].map((name) => inputs.get(name) as Input);
    if (isUndirected(edge)) ends.sort((a, b) => b.lag - a.lag || a.variable - b.variable);
    const [source, target] = ends;
    if (source.lag < target.lag) throw new InputError(`The edge ${edge.source} -> ${edge.target} points back in time.`);
    return target.lag === 0 ? { source, target: target.variable, ...doubtsOf(edge, source.lag) } : [];
  });
}

/** An arrow on a loop cannot be turned, as the way back is there already. */
function withFirmLoops(structure: Structure): Structure {
  const arrows = structure.with(structure.links.filter(({ undirected }) => !undirected));
  return structure.with(
    structure.links.map(({ turns = 0, vanishes = 0, ...link }) =>
      link.source.lag === 0 && arrows.loopOf(link.target).includes(link.source.variable)
        ? { ...link, undirected: false, vanishes: turns + vanishes }
        : { ...link, turns, vanishes },
    ),
  );
}

/** `remembering` are the variables that follow their own past, whether or not the graph says so. */
export function structureOf(
  graph: GivenGraph,
  inputs: ReadonlyMap<string, Input>,
  remembering: readonly number[],
  { count, instruments, found }: { count: number; instruments: Pair[]; found: boolean },
): Structure {
  const links = linksOf(graph, inputs);
  const looped = new Set(links.flatMap(({ source, target }) => (source.variable === target ? target : [])));
  for (const variable of remembering)
    if (!looped.has(variable)) links.push({ source: { variable, lag: 1 }, target: variable });
  links.sort((a, b) => a.target - b.target || byInput(a.source, b.source));
  const { presentChildren } = new Structure(count, links);
  const hidden = confoundedSchema.parse(graph.attributes.confounded).flatMap(({ pair, probability }): Hidden[] => {
    const [a, b] = presentAmong(pair.flatMap((name) => inputs.get(name) ?? [])).sort((left, right) => left - right);
    if (b === undefined) return [];
    // A search cannot tell a hidden cause from an arrow beside one, unless a path already accounts for the order.
    const isOpen = found && !reachable(presentChildren, a).has(b) && !reachable(presentChildren, b).has(a);
    return [{ pair: [a, b], arrow: Math.max((1 - (probability ?? 1)) / 2, isOpen ? UNSTATED : 0) }];
  });
  hidden.sort((a, b) => a.pair[0] - b.pair[0] || a.pair[1] - b.pair[1]);
  return withFirmLoops(new Structure(count, links, hidden, instruments));
}
