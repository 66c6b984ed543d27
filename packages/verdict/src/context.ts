// What the estimates for all the other pairs say of each pair: its ends' other arrows, and the paths between them.

import type { Chances } from "./outcomes.js";
import { backwardChance, forwardChance, linkChance } from "./outcomes.js";

/** Two columns by number, and an estimate of their chances. Lagged copies count as their column. */
export interface Glance {
  ends: readonly [number, number];
  chances: Chances;
}

/** A column's tie to another, by the likeliest of their pairs. */
interface Tie {
  to: number;
  from: number;
  link: number;
  hidden: number;
}

const UNTIED: Tie = { to: 0, from: 0, link: 0, hidden: 0 };
/** A table is taken to have this many links more, which show nothing. */
export const IMAGINED_LINKS = 1;

function tiesOf(glances: readonly Glance[]): Map<number, Tie>[] {
  const ties: Map<number, Tie>[] = [];
  for (const { ends, chances } of glances) {
    const arrows = [forwardChance(chances), backwardChance(chances)];
    for (const [side, end] of ends.entries()) {
      ties[end] ??= new Map();
      if (ends[0] === ends[1]) continue;
      const { to, from, link, hidden } = ties[end].get(ends[1 - side]) ?? UNTIED;
      ties[end].set(ends[1 - side], {
        to: Math.max(to, arrows[side]),
        from: Math.max(from, arrows[1 - side]),
        link: Math.max(link, linkChance(chances)),
        hidden: Math.max(hidden, chances.hidden),
      });
    }
  }
  return ties;
}

const PARTS = 11;
export const AROUND_WIDTH = 4 * PARTS;

/** Writes the chance that a third column plays each part, given its tie to one end and to the other. */
function partsOf(out: Float64Array, own: Tie, other: Tie): void {
  const { from, to } = own;
  out[0] = from;
  out[1] = to;
  out[2] = own.hidden;
  out[3] = Math.min(from, to);
  out[4] = Math.max(0, from - to);
  out[5] = Math.max(0, to - from);
  out[6] = from * (1 - other.link);
  out[7] = to * (1 - other.link);
  out[8] = to * other.from;
  out[9] = from * other.from;
  out[10] = to * other.to;
}

const parts = new Float64Array(PARTS);
const sums = new Float64Array(2 * PARTS);

/** For each part, its likeliest player; and then for each, how many are expected. */
function aroundEnd(own: Map<number, Tie>, other: Map<number, Tie>, partner: number): number[] {
  sums.fill(0);
  own.forEach((tie, third) => {
    if (third === partner) return;
    partsOf(parts, tie, other.get(third) ?? UNTIED);
    for (let at = 0; at < PARTS; at++) {
      if (parts[at] > sums[at]) sums[at] = parts[at];
      sums[PARTS + at] += parts[at];
    }
  });
  const around: number[] = [];
  for (let at = 0; at < sums.length; at++) around.push(at < PARTS ? 2 * sums[at] : 1.5 * Math.log1p(sums[at]));
  return around;
}

/** How sure the table's arrows are, and how they crowd at their sources and at their targets. */
function overTable(glances: readonly Glance[], ties: readonly Map<number, Tie>[]): number[] {
  const others = glances.filter(({ ends }) => ends[0] !== ends[1]).map(({ chances }) => chances);
  const total = (of: (chances: Chances) => number): number => others.reduce((sum, each) => sum + of(each), 0);
  const links = total(linkChance) + IMAGINED_LINKS;
  const lean = (chances: Chances): number => Math.abs(forwardChance(chances) - backwardChance(chances));
  const crowding = (first: keyof Tie, second: keyof Tie): number => {
    let pairs = 0;
    for (const own of ties.filter(Boolean)) {
      let [firsts, seconds] = [0, 0];
      for (const tie of own.values()) {
        pairs += tie[first] * seconds + tie[second] * firsts;
        [firsts, seconds] = [firsts + tie[first], seconds + tie[second]];
      }
    }
    return Math.log1p(pairs / links);
  };
  return [
    (2 * links) / (others.length + IMAGINED_LINKS),
    (3 * total(lean)) / links,
    (3 * total((chances) => lean(chances) ** 4)) / links,
    Math.log1p((10 * total(({ hidden }) => hidden)) / links),
    Math.log1p((10 * total(({ bothWays }) => bothWays)) / links),
    crowding("to", "to"),
    crowding("from", "from"),
    crowding("to", "from"),
  ];
}

/** The shape of the whole graph, and for each pair what lies around either end. */
export function contextOf(glances: readonly Glance[]): { graph: number[]; around: number[][][] } {
  const ties = tiesOf(glances);
  return {
    graph: overTable(glances, ties),
    around: glances.map(({ ends: [a, b] }) => [aroundEnd(ties[a], ties[b], b), aroundEnd(ties[b], ties[a], a)]),
  };
}
