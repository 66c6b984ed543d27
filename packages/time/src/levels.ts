// Links in levels. A noisy reading of a walk, or a price that is drawn back to another, moves little with the walk's own
// shocks, and so hardly shows in the innovations. It follows the walk's level, which the search is then given to see.
import { chiSquareTail, withPanels } from "@causeflow/numerics";
import { correlation } from "@causeflow/read";
import type { Block } from "@causeflow/regression";
import type { Remainder } from "./innovations.js";
import { Past } from "./past.js";
import { isWalk, stepsOf } from "./walks.js";

/** Beside unit roots, chance gives larger statistics than their tables say, so this is far stricter than it need be. */
const FALSE_FOLLOWERS = 1e-5;
/** A bent trend takes up much of a walk, and the link need only show through it. */
const BEYOND_TREND = 0.01;
/** The walks that are tried for each series. */
const NEAREST = 3;
/** How often unrelated shocks seem to go with a walk's. */
const FALSE_TIES = 0.01;

export interface Levels {
  /** Each walk with the other walks and their followers: in levels they look linked, and their shocks show that they are not. */
  unrelated: [string, string][];
  /** What the search sees of the walks and their followers, in place of innovations. */
  values: ReadonlyMap<string, Float64Array>;
}

interface Following {
  effect: number;
  walk: number;
  surprise: number;
  /** The effect, less what its past foretells beside the walk's level. */
  values: Float64Array;
}

/** An error-correction test: whether the walk's level moves the effect, given its steps and the effect's own past. */
function follow(past: Past, straight: Past, { equation }: Remainder, walk: number, level: number): Following[] {
  const steps = stepsOf(past, walk);
  const own = { ...equation, terms: equation.terms.filter(({ source }) => source !== walk) };
  const given: Block[] = [...own.terms.map(past.blockOf), past.lagged([steps], 0), past.lagged([steps], 1)];
  const [line, curve] = [false, true].map((curved) => past.blockOf({ source: walk, lag: 0, curved }));
  return withPanels(() => {
    const [plain, bent] = [straight, past].map((each) => each.baseFit(own).with(given));
    const { pValue, surprise } = plain.test(line);
    if (!(pValue < level && bent.test(line).pValue < BEYOND_TREND)) return [];
    const slopes = plain.coefficients([curve]);
    const values = bent
      .with([curve])
      .residuals()
      .map((noise, row) => slopes.reduce((sum, slope, at) => sum + slope * curve.columns[at][row], noise));
    return [{ effect: equation.effect, walk, surprise, values }];
  });
}

function findFollowings(past: Past, smooth: readonly Remainder[]): Following[] {
  const { history, patterns } = past;
  const levelsOf = (variable: number): Float64Array => history.variables[variable].responses[0];
  const walks = smooth.map(({ equation }) => equation.effect).filter((variable) => isWalk(past, variable));
  const unbent = history.patterns.filter((at) => patterns[at].cycle !== "trend");
  const hasTrend = unbent.length < history.patterns.length;
  const straight = new Past({ ...history, patterns: hasTrend ? [0, ...unbent] : unbent });
  const level = FALSE_FOLLOWERS / (walks.length * smooth.length);
  return smooth
    .flatMap((remainder) =>
      walks
        .filter((walk) => walk !== remainder.equation.effect)
        .map((walk) => ({
          walk,
          closeness: Math.abs(correlation(levelsOf(walk), levelsOf(remainder.equation.effect))),
        }))
        .sort((a, b) => b.closeness - a.closeness)
        .slice(0, NEAREST)
        .flatMap(({ walk }) => follow(past, straight, remainder, walk, level)),
    )
    .sort((a, b) => b.surprise - a.surprise);
}

/**
 * The walks that others follow, and those others. A walk whose shocks go with those of some further series is left out,
 * since only its innovations would show that.
 */
export function findLevels(past: Past, remainders: readonly Remainder[]): Levels {
  const courses = past.history.variables;
  const smooth = remainders.filter(
    ({ equation, foretold }) => foretold && courses[equation.effect].nature === "smooth",
  );
  const chosen: Following[] = [];
  for (const found of past.history.kept.length === 0 ? findFollowings(past, smooth) : []) {
    if (!chosen.some(({ effect, walk }) => [found.effect, found.walk].includes(effect) || walk === found.effect))
      chosen.push(found);
  }
  const standsAlone = (walk: number): boolean => {
    const family = [walk, ...chosen.flatMap((found) => (found.walk === walk ? found.effect : []))];
    const shocks = courses[walk].shocks as Float64Array;
    const others = remainders.filter(({ equation }) => !family.includes(equation.effect));
    return others.every(
      (other) =>
        chiSquareTail(shocks.length * correlation(shocks, other.shocks) ** 2 || 0, 1) > FALSE_TIES / others.length,
    );
  };
  const walks = [...new Set(chosen.map(({ walk }) => walk))].filter(standsAlone);
  const followers = chosen.filter(({ walk }) => walks.includes(walk));
  return {
    unrelated: walks.flatMap((walk) =>
      followers
        .filter((found) => found.walk !== walk)
        .flatMap((found) => [found.walk, found.effect])
        .map((other): [string, string] => [courses[walk].name, courses[other].name]),
    ),
    values: new Map([
      ...walks.map((walk) => [courses[walk].name, courses[walk].responses[0]] as const),
      ...followers.map(({ effect, values }) => [courses[effect].name, values] as const),
    ]),
  };
}
