// The inputs of one round: each pair's own measures, and what the estimates of the round before make of the rest.

import { logistic } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { AROUND_WIDTH, contextOf, IMAGINED_LINKS } from "./context.js";
import type { Encoded, Encoding } from "./encoding.js";
import type { Chances } from "./outcomes.js";
import { backwardChance, forwardChance, linkChance, NO_CHANCES } from "./outcomes.js";

/** The search's `sureness` is a third of its log odds. */
const SURENESS_UNIT = 3;

/** What the first round starts from: the graph that the stages propose. */
export function asProposed({ pairs }: Encoded): Chances[] {
  return pairs.map(({ shared, sides, allowed }) => {
    const link = shared["lead.is"] ? (shared["lead.found"] ?? 0) : (shared.found ?? 0);
    const lean = logistic(SURENESS_UNIT * ((sides[0].sureness ?? 0) - (sides[1].sureness ?? 0)));
    const share = allowed.forward === allowed.backward ? lean : Number(allowed.forward);
    return { ...NO_CHANCES, forward: link * share, backward: link * (1 - share), none: 1 - link };
  });
}

/** Adds to the sums so many times the entries at these places of the way that begins at `start`. */
function addAt(sums: Float64Array, ways: Float32Array, start: number, places: readonly number[], times: number): void {
  for (let at = 0; at < sums.length; at++) sums[at] += times * ways[start + places[at]];
}

/**
 * A table is known by the means of its measures: over its columns, and over its likely links. How far each `leans` towards
 * the likely causes shows which signs of direction can be trusted in it.
 */
export class Briefing {
  /** What each place of `brief`'s result holds. */
  readonly inputs: string[];
  private readonly linkPlaces: number[];
  private readonly leanPlaces: number[];

  constructor(private readonly encoding: Encoding) {
    const { inputs, ranges } = encoding;
    const placesOf = (groups: RegExp): number[] => [...inputs.keys()].filter((at) => groups.test(inputs[at]));
    [this.linkPlaces, this.leanPlaces] = [placesOf(/^(pair|way):/), placesOf(/^(way|cause):/)];
    this.inputs = [
      ...Object.keys(ranges.table).map((name) => `table:${name}`),
      ...Object.keys(ranges.column).map((name) => `columns:${name}`),
      ...this.linkPlaces.map((at) => `links:${inputs[at]}`),
      ...this.leanPlaces.map((at) => `leans:${inputs[at]}`),
      ...contextOf([]).graph.map((_, at) => `graph:${at}`),
    ];
  }

  /** Writes each pair's context into its ways, and gives the inputs that all pairs share. */
  brief({ table, columns, ways, pairs }: Encoded, estimates: readonly Chances[]): Float32Array {
    const { linkPlaces, leanPlaces } = this;
    const width = this.encoding.inputs.length;
    const { graph, around } = contextOf(pairs.map(({ ends }, at) => ({ ends, chances: estimates[at] })));
    const [links, leans] = [linkPlaces, leanPlaces].map(({ length }) => new Float64Array(length));
    let total = IMAGINED_LINKS;
    for (const [pair, chances] of estimates.entries()) {
      const [first, second] = [2 * pair * width, (2 * pair + 1) * width];
      const [ofFirst, ofSecond] = around[pair];
      ways.set(ofFirst, second - AROUND_WIDTH);
      ways.set(ofSecond, second - AROUND_WIDTH / 2);
      ways.set(ofSecond, second + width - AROUND_WIDTH);
      ways.set(ofFirst, second + width - AROUND_WIDTH / 2);
      if (pairs[pair].shared["lead.is"]) continue;
      const [link, lean] = [linkChance(chances), forwardChance(chances) - backwardChance(chances)];
      total += link;
      addAt(links, ways, first, linkPlaces, link / 2);
      addAt(links, ways, second, linkPlaces, link / 2);
      addAt(leans, ways, first, leanPlaces, 2 * lean);
      addAt(leans, ways, second, leanPlaces, -2 * lean);
    }
    const ofColumns = Object.keys(this.encoding.ranges.column).map((_, at) => mean(columns.map((own) => own[at])) || 0);
    return Float32Array.of(...table, ...ofColumns, ...[...links, ...leans].map((sum) => sum / total), ...graph);
  }
}
