// What a caller's graph claims, in one form: arrows between series, open edges and hidden causes.
import { InputError, quoted } from "@causeflow/core";
import type { Attributes } from "graphology-types";
import * as z from "zod";
import { type GraphInput, readGivenGraph, serialize } from "./given-graph.js";
import { isLaggedCopy } from "./graphology.js";

/** A series, as it was `lag` rows earlier. */
export interface Place {
  column: string;
  lag: number;
}

/** `source` acts on `target` after `lag` rows. An `open` link has no direction. */
export interface DiagramLink {
  source: string;
  target: string;
  lag: number;
  open: boolean;
  attributes: Attributes;
}

export interface Diagram {
  columns: string[];
  /** Where each of the graph's nodes stands. */
  places: ReadonlyMap<string, Place>;
  /** The edges, and the arrows that close loops. */
  links: DiagramLink[];
  /** What the hidden cause of each confounded pair acts on, and what each factor does. */
  confounded: Place[][];
  factors: Place[][];
}

export function laggedName(name: string, lag: number): string {
  return lag === 0 ? name : `${name}_lag${lag}`;
}

/** The place that a name such as `price_lag2` spells, if its series is known. */
export function placeNamed(name: string, isSeries: (column: string) => boolean): Place {
  const [, column, lag] = /^(.+)_lag([1-9]\d{0,2})$/s.exec(name) ?? [];
  return column && isSeries(column) ? { column, lag: Number(lag) } : { column: name, lag: 0 };
}

const name = z.coerce.string();
const lag = z.int().min(0);
const timing = z.object({ lag: lag.catch(0), lags: z.array(lag).min(1).optional().catch(undefined) });
const findings = z.object({
  feedback: z.array(z.looseObject({ source: name, target: name })).catch([]),
  confounded: z.array(z.object({ pair: z.tuple([name, name]), lag: lag.catch(0) })).catch([]),
  factors: z.array(z.object({ loadings: z.record(z.string(), z.number()) })).catch([]),
});

/** A lag may be a node's, by its attributes or its name, or an edge's. `byName` reads a name that has no attributes. */
export function diagramOf(graph: GraphInput, byName?: (name: string) => Place): Diagram {
  const json = serialize(graph);
  const { nodes, attributes } = readGivenGraph(json);
  const keys = new Set(nodes.map(({ key }) => key));
  const placeOf = byName ?? ((key: string) => placeNamed(key, (column) => keys.has(column)));
  const places = new Map(
    nodes.map(({ key, attributes: own }) => [
      key,
      isLaggedCopy(own) ? { column: own.column, lag: own.lag } : placeOf(key),
    ]),
  );
  const linksOf = (ends: string[], open: boolean, own: Attributes = {}): DiagramLink[] => {
    const [from, to] = ends.map((end) => places.get(end));
    if (!from || !to) return [];
    if (open && from.lag < to.lag) return linksOf(ends.toReversed(), open, own);
    if (from.lag < to.lag) throw new InputError(`The arrow ${ends.map(quoted).join(" -> ")} points back in time.`);
    const { lag, lags = [lag] } = timing.parse(own);
    return (from.lag > 0 ? [from.lag - to.lag] : lags).map((delay) => ({
      source: from.column,
      target: to.column,
      lag: delay,
      open: open && delay === 0,
      attributes: own,
    }));
  };
  const placesOf = (names: string[]): Place[] => names.flatMap((each) => places.get(each) ?? []);
  const { feedback, confounded, factors } = findings.parse(attributes);
  const isAllOpen = json.options?.type === "undirected";
  return {
    columns: [...new Set([...places.values()].map(({ column }) => column))].sort(),
    places,
    links: [
      ...(json.edges ?? []).flatMap(({ source, target, undirected = false, attributes: own }) =>
        linksOf([`${source}`, `${target}`], undirected || isAllOpen, own),
      ),
      ...feedback.flatMap(({ source, target, ...own }) => linksOf([source, target], false, own)),
    ],
    confounded: confounded.map(({ pair, lag }) =>
      placesOf(pair).map((place, end) => (end === 0 ? { ...place, lag: place.lag + lag } : place)),
    ),
    factors: factors.map(({ loadings }) => placesOf(Object.keys(loadings))),
  };
}
