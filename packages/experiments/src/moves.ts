// What a knock-out moves is a descendant of its target. It is a child unless the other variables that the knock-out
// moves, each by what its own knock-out does, account for the shift.

import type { Knowledge } from "@causeflow/graph";
import { chiSquareTail } from "@causeflow/numerics";
import { sumBy } from "./profile.js";
import { CLEAR_SHIFT, type Total, type Totals } from "./totals.js";
import type { Support } from "./verdict.js";
import { priorLinkOdds, SILENT } from "./verdict.js";

/** A link is put forward once its log odds reach this: a chance of one in four. */
const LEAST_ODDS = -Math.log(3);
/** The size of a typical real shift, in standard errors. */
const TYPICAL_SHIFT = 4;
/** Responses bend and level off, so a path predicts its part only to about this share. */
const PATH_ERROR = 0.5;
/** A target's paths are sought among this many of the variables that move it. */
const MOST_MOVERS = 30;

/** A source's knock-out, as a target felt it. */
export interface Move {
  source: number;
  target: number;
  /** The shift that no path explains, in standard errors. */
  score: number;
  /** In nats: a direct effect against none. */
  gain: number;
  level: number;
}

/** In nats: a Cauchy shift against none. */
function gainOf(score: number): number {
  const cauchy = 1 / (Math.PI * TYPICAL_SHIFT * (1 + (score / TYPICAL_SHIFT) ** 2));
  return Math.log(cauchy * Math.sqrt(2 * Math.PI)) + score ** 2 / 2;
}

/** The source's effect on the target, beyond the paths through `others`. Undefined if nothing acts on the source alone. */
export function moveOf(totals: Totals, source: number, target: number, others: readonly number[]): Move | undefined {
  const total = totals.of(source, target);
  if (!total) return undefined;
  const parts = others.flatMap((middle) => {
    const [first, own, second] = [totals.of(source, middle), totals.of(middle, middle), totals.of(middle, target)];
    const isClear = (step?: Total): step is Total => Math.abs(step?.score ?? 0) >= CLEAR_SHIFT - 1;
    return middle !== source && isClear(first) && isClear(own) && second
      ? [(first.shift / own.shift) * second.shift]
      : [];
  });
  const indirect = Math.max(0, Math.sign(total.shift) * sumBy(parts, (part) => part));
  const left = Math.max(0, Math.abs(total.shift) - indirect) / Math.hypot(total.error, PATH_ERROR * indirect);
  const score = Math.min(left, Math.abs(total.score));
  return { source, target, score, gain: gainOf(score), level: total.level };
}

export interface Movers {
  /** Each variable whose knock-out moves the target, with the whole of its shift. */
  all: Move[];
  /** Those that no path through the others accounts for, with the part that is left. */
  direct: Move[];
}

/** The whole shift of the target under the knock-out of each variable that may be its cause. */
export function movesOf(totals: Totals, target: number, { forbids }: Knowledge): Move[] {
  return totals.guides.flatMap((_, source) =>
    source === target || forbids(source, target) ? [] : (moveOf(totals, source, target, []) ?? []),
  );
}

/** The weakest are tried first, so that of two which explain each other one stays. */
export function moversOf(totals: Totals, target: number, knowledge: Knowledge): Movers {
  const bar = Math.max(0, LEAST_ODDS - priorLinkOdds(totals.guides.length));
  const all = movesOf(totals, target, knowledge)
    .filter(({ gain }) => gain > bar)
    .sort((a, b) => a.score - b.score)
    .slice(-MOST_MOVERS);
  const standing = new Set(all.map(({ source }) => source));
  const beyondPaths = (source: number): Move => moveOf(totals, source, target, [...standing]) as Move;
  for (const { source } of all) if (beyondPaths(source).gain <= bar) standing.delete(source);
  return { all, direct: [...standing].map(beyondPaths) };
}

export function supportOf(move: Move | undefined, rows: number): Support {
  if (!move) return SILENT;
  const { score, gain, level } = move;
  const dependence = {
    pValue: chiSquareTail(score ** 2, 1),
    strength: score / Math.hypot(score, Math.sqrt(rows)),
    rows,
  };
  return { gains: new Map([[level, gain]]), direct: gain, dependence };
}
