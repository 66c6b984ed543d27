// Tables of independent rows. Their kinds of trouble are drawn one by one, and so come together as in real tables.

import { arrowsInto, ascending } from "@causeflow/graph";
import type { Random } from "@causeflow/numerics";
import { standardize } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import type { DiscoverOptions } from "@causeflow/stage";
import type { Values } from "./draws.js";
import { chance, filled, repeated, spanning, weighted } from "./draws.js";
import type { Style } from "./equations.js";
import { solveEquations, styleOf } from "./equations.js";
import { asCounts, asShares, recorded } from "./recording.js";
import type { Wiring } from "./wiring.js";
import { closeLoops, wire, withRoots } from "./wiring.js";
import type { World } from "./world.js";
import { named, nameOfNode, truthAmong } from "./world.js";

export function sizeOf(random: Random): { variables: number; rows: number } {
  const [low, high, most] = { few: [3, 6, 5000], some: [6, 15, 2200], many: [15, 35, 1400], wide: [35, 80, 500] }[
    weighted(random, { few: 42, some: 37, many: 18, wide: 3 })
  ];
  const isShort = chance(random, 0.3);
  return {
    variables: Math.round(spanning(random, low, high)),
    rows: Math.round(isShort ? spanning(random, 50, 300) : spanning(random, 300, most)),
  };
}

/** Hidden causes of a few variables, some of them beside an arrow, and factors behind many. */
export function hiddenRoots(random: Random, wiring: Wiring, trouble: number): number[][] {
  const all = [...wiring.keys()];
  const arrows = arrowsInto(wiring);
  const besideArrows = drawOne(random, [0, 0, 0.4, 1]);
  const count = chance(random, 0.36 * trouble) ? 1 + random.below(Math.ceil(all.length / 3)) : 0;
  const narrow = repeated(count, () =>
    chance(random, besideArrows)
      ? [...drawOne(random, arrows)]
      : random.shuffled(all).slice(0, drawOne(random, [2, 2, 2, 3, 4])),
  );
  const broad = repeated(chance(random, 0.16 * trouble) ? drawOne(random, [1, 1, 1, 2, 3]) : 0, () =>
    random.shuffled(all).slice(0, Math.max(3, all.length * random.between(0.3, 1))),
  );
  return [...narrow, ...broad];
}

export function groupShifts(random: Random, rows: number, apart?: number): (values: Values) => void {
  const groups = Math.round(spanning(random, 2, 20));
  const [codes, size] = [
    filled(rows, () => Math.floor(groups * random.unit() ** 1.3)),
    apart ?? spanning(random, 0.4, 2),
  ];
  return (values) => {
    const means = repeated(groups, () => size * random.gaussian());
    for (let row = 0; row < rows; row++) values[row] = (values[row] + means[codes[row]]) / Math.hypot(1, size);
  };
}

/** The rows that score highest on a few columns. */
export function selected(random: Random, values: Values[], by: readonly number[]): Values[] {
  const [fuzz, least] = [drawOne(random, [0, 0.5]), random.between(-0.8, 0.6)];
  const scores = standardize(
    values[0].map((_, row) => by.reduce((sum, node) => sum + values[node][row], fuzz * random.gaussian())),
  );
  return values.map((own) => own.filter((_, row) => scores[row] > least));
}

/** What a caller may know or ask for. */
export function askedOf(random: Random, shown: readonly number[], isAcyclic: boolean): DiscoverOptions {
  const asked = weighted(random, { usual: 89, plain: 4, cpdag: 2, tiers: isAcyclic ? 5 : 0 });
  const cut = 1 + random.below(shown.length - 1);
  if (asked === "tiers") return { tiers: [shown.slice(0, cut), shown.slice(cut)].map((tier) => tier.map(nameOfNode)) };
  return asked === "plain" ? { refine: false } : asked === "cpdag" ? { stopAfter: "cpdag" } : {};
}

/** A system, before it is sampled. With no `trouble` it meets every assumption of the search. */
export interface System {
  wiring: Wiring;
  shown: number[];
  style: Style;
  /** The hidden roots, which come first. */
  roots: Set<number>;
  hasLoops: boolean;
}

export function systemOf(random: Random, variables: number, trouble: number): System {
  const unseen = chance(random, 0.25 * trouble) ? Math.ceil(variables * random.between(0.1, 0.6)) : 0;
  const core = wire(random, variables + unseen);
  const hidden = hiddenRoots(random, core, trouble);
  const hasLoops = chance(random, 0.2 * trouble);
  if (hasLoops) closeLoops(random, core, 1 + random.below(Math.ceil(variables / 3)));
  const shown = ascending(random.shuffled(core.keys()).slice(unseen)).map((node) => node + hidden.length);
  return { wiring: withRoots(core, hidden), shown, style: styleOf(random), roots: new Set(hidden.keys()), hasLoops };
}

/** How often each trouble comes, as a multiple of its usual chance. */
export const troubleOf = (random: Random): number => drawOne(random, [0, 0, 0.5, 0.5, 1, 1, 1, 1.6]);

export function plainTable(random: Random): World {
  const { variables, rows } = sizeOf(random);
  const trouble = troubleOf(random);
  const { wiring, shown, style, roots, hasLoops } = systemOf(random, variables, trouble);
  const truth = truthAmong(wiring, shown);
  const shift = chance(random, 0.1 * trouble) ? groupShifts(random, rows) : undefined;
  const isUpstream = !hasLoops && chance(random, 0.5);
  let values = solveEquations(random, style, wiring, rows, {
    strong: roots,
    change: isUpstream ? (_, own) => shift?.(own) : undefined,
  });
  if (!isUpstream) for (const own of values) shift?.(own);
  if (shift) truth.addBroad(shown.map(nameOfNode));
  if (chance(random, (variables < 6 ? 0.14 : 0.06) * trouble) && rows > 120) {
    const by = random.shuffled(shown).slice(0, drawOne(random, [2, 2, 3]));
    values = selected(random, values, by);
    truth.addBroad(by.map(nameOfNode));
  }
  const exact = shown.map((node) => values[node]);
  const readout = weighted(random, { usual: 1, counts: variables > 8 ? 0.09 * trouble : 0, shares: 0.02 * trouble });
  if (readout === "shares") truth.addBroad(shown.map(nameOfNode));
  const columns =
    readout === "usual"
      ? recorded(random, exact, trouble)
      : readout === "counts"
        ? asCounts(random, exact)
        : asShares(exact);
  return {
    columns: named(columns, shown),
    truth,
    options: askedOf(random, shown, !hasLoops),
  };
}
