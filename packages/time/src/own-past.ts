// What a series owes to the calendar and to its own past.
import { MIN_ROWS } from "@causeflow/core";
import { withPanels } from "@causeflow/numerics";
import type { Block, Fit } from "@causeflow/regression";
import { bestOf, type Choice, eliminate } from "@causeflow/regression";
import type { Equation, Past, Term } from "./past.js";
import { isWalk } from "./walks.js";

/** A year of months, with the step after it and a day of hours. */
const OWN_LAGS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 24];
const MAX_STEPS = 16;
/** A deeper lag must leave this share of the rows that have the first, since a row that lacks it is lost. */
const LEAST_SHARE_LEFT = 0.75;
/** A curve is a less likely need than a line, and gets this share of its level. */
export const CURVE_SHARE = 0.25;

/** A trend fits a walk this much better than chance (Dickey and Fuller, 1981), and then makes other walks seem to lead it. */
const WALK_SURPRISE = { any: 4, perPiece: 1.5 };

export interface OwnPast {
  equation: Equation;
  /** By position in `Past.patterns`. */
  patterns: number[];
}

type Item = Term | number;
const isTerm = (item: Item): item is Term => typeof item !== "number";

/** The lags that enough of the series' rows have. */
function ownTerms(past: Past, effect: number): Term[] {
  const { values, kind } = past.history.variables[effect];
  const reach = (lag: number): number => {
    const back = past.timeline.back(lag);
    let count = 0;
    for (let row = 0; row < back.length; row++)
      if (back[row] >= 0 && !Number.isNaN(values[row] + values[back[row]])) count++;
    return count;
  };
  const least = Math.max(MIN_ROWS, LEAST_SHARE_LEFT * reach(1));
  const lines = OWN_LAGS.filter((lag) => reach(lag) >= least).map((lag) => ({ source: effect, lag, curved: false }));
  return kind === "continuous" && lines.length > 0 ? [...lines, { ...lines[0], curved: true }] : lines;
}

/**
 * Chooses lags and patterns together, as either alone would pass for the other. What falls short of `level` is too
 * weak to link two series: their false correlation is the product of two such shares.
 */
export function findOwnPast(past: Past, effect: number, response: number, level: number): OwnPast {
  const wanders = isWalk(past, effect);
  const patternLevel = (pattern: number): number => {
    const { cycle, columns } = past.patterns[pattern];
    return (
      (level / 4) *
      (wanders && cycle === "trend" ? Math.exp(-WALK_SURPRISE.any - WALK_SURPRISE.perPiece * columns.length) : 1)
    );
  };
  const choice: Choice<Item> = {
    blockOf: (item): Block => (isTerm(item) ? past.blockOf(item) : past.patterns[item]),
    levelOf: (item) => (isTerm(item) ? (level * (item.curved ? CURVE_SHARE : 1)) / item.lag : patternLevel(item)),
  };
  const equationOf = (items: Item[]): Equation => ({ effect, response, terms: items.filter(isTerm), depth: 0 });
  const baseOf = (items: Item[]): Fit => past.baseFit(equationOf(items));
  const candidates: Item[] = [...ownTerms(past, effect), ...past.patterns.keys()];
  const chosen: Item[] = [];
  while (chosen.length < MAX_STEPS) {
    const open = candidates.filter((item) => !chosen.includes(item));
    const best = withPanels(() => bestOf(baseOf(chosen).with(chosen.map(choice.blockOf)), open, choice));
    if (best === undefined) break;
    chosen.push(best);
  }
  const kept = withPanels(() => eliminate(baseOf(chosen), chosen, choice));
  return { equation: equationOf(kept), patterns: kept.filter((item) => typeof item === "number") };
}
