// The responses of some series to a shock, and the shares of their forecast variance.
import { createRandom, deriveSeed, mean, subtract } from "@causeflow/numerics";
import { energyOf } from "@causeflow/regression";
import type { Grounds } from "../model/grounds.js";
import type { Interval } from "../model/intervals.js";
import { amongDraws } from "../model/intervals.js";
import type { Work } from "../model/work.js";
import { inTurn, mapped, spanning } from "../model/work.js";
import type { Autoregression, Dynamics } from "./autoregression.js";
import { fitAutoregression, propagate } from "./autoregression.js";
import { bendsInto } from "./bends.js";
import { membersOf } from "./members.js";
import type { Spared } from "./shocks.js";
import { Shocks } from "./shocks.js";

/** They place the ends of a 95% interval to about a fifteenth of its half-width. */
const RESAMPLES = 400;

/** One series' change in each period: the estimate, and the resamples. */
export interface Paths {
  best: Float64Array;
  resampled: Float64Array[];
}

/**
 * One for each draw of the hidden factors. A bent trend may be a series' own slow wandering, and would then cut its
 * responses short, so there is one without the bends too. They share the resamples between them.
 */
export function fitSystems(grounds: Grounds, asked: readonly number[], depth: number): Work<Autoregression[]> {
  const worlds = grounds.worlds.flatMap((world) => [world, world.withStraightTrend() ?? []].flat());
  const [members, count] = [membersOf(grounds, asked, depth), Math.ceil(RESAMPLES / worlds.length)];
  return inTurn(worlds, (world) => fitAutoregression(world, members, count));
}

/** The cause is set to the second dose in place of the first, as analysed. The paths are those of the `outcomes`. */
export function* pathsOf(
  grounds: Grounds,
  systems: readonly Autoregression[],
  cause: number,
  doses: number[],
  outcomes: readonly number[],
  periods: number,
): Work<Paths[]> {
  const { structure } = grounds;
  const inWorlds = yield* inTurn(systems, function* (system) {
    const { members, world, best, resampled } = system;
    const [shocks, place, random] = [
      new Shocks(grounds, system),
      members.indexOf(cause),
      createRandom(deriveSeed(world.seed, "shock", cause)),
    ];
    const children = members.filter((child) => child !== cause && structure.children[cause].includes(child));
    const bends = (yield* spanning(
      0,
      0.3,
      mapped(children, (child) => bendsInto(system, structure.questionFor(child), cause, doses)),
    )).flat();
    const first =
      place < 0 ? [] : [{ member: place, lag: 0, amounts: [best, ...resampled].map(() => doses[1] - doses[0]) }];
    return yield* spanning(
      0.3,
      1,
      mapped([best, ...resampled], (dynamics, draw) => {
        const spared = draw === 0 ? shocks.drawn() : shocks.sampled(random);
        const pushes: Float64Array[] = [];
        for (const { member, lag, amounts } of [...first, ...bends]) {
          if (lag === 0 && member !== place && place >= 0 && spared(place).includes(member)) continue;
          pushes[lag] ??= new Float64Array(members.length);
          subtract(
            pushes[lag],
            -amounts[draw],
            shocks.impactOf(dynamics, member, spared, draw === 0 ? undefined : random),
          );
        }
        if (place >= 0) pushes[0][place] = doses[1] - doses[0];
        const path = propagate(dynamics, pushes, periods);
        return outcomes
          .map((outcome) => members.indexOf(outcome))
          .map((at) => Float64Array.from(path, (changes) => changes[at]));
      }),
    );
  });
  return outcomes.map((_, at) => ({
    best: inWorlds[0][0][at].map((_, period) => mean(inWorlds.map(([best]) => best[at][period]))),
    resampled: inWorlds.flatMap((draws) => draws.slice(1).map((paths) => paths[at])),
  }));
}

/**
 * For each of the `series` and each of them as a cause, the share of its forecast's error variance that comes from that
 * one's shocks. `accumulate` turns a series' changes into those of its level.
 */
export function* varianceShares(
  grounds: Grounds,
  systems: readonly Autoregression[],
  series: readonly number[],
  periods: number,
  accumulate: (variable: number, path: Float64Array) => Float64Array,
): Work<Interval[][]> {
  const inWorlds = yield* inTurn(systems, (system) => {
    const { members, world } = system;
    const [shocks, random] = [new Shocks(grounds, system), createRandom(deriveSeed(world.seed, "shares"))];
    const sharesIn = (dynamics: Dynamics, spared: Spared): number[][] => {
      const parts = members.map((_, cause) => {
        const { impact, size } = shocks.inOrder(dynamics, cause, spared(cause));
        const path = propagate(dynamics, [impact], periods);
        return series.map(
          (variable) =>
            size ** 2 *
            energyOf(
              accumulate(
                variable,
                Float64Array.from(path, (changes) => changes[members.indexOf(variable)]),
              ),
            ),
        );
      });
      return series.map((outcome, at) => {
        const whole = parts.reduce((sum, own) => sum + own[at], 0);
        // A series with a rare event has no surprises at all in some resamples.
        return series.map((cause) =>
          whole > 0 ? parts[members.indexOf(cause)][at] / whole : Number(cause === outcome),
        );
      });
    };
    return mapped(system.resampled, (dynamics) => {
      const spared = shocks.sampled(random);
      return [sharesIn(system.best, spared), sharesIn(dynamics, spared)];
    });
  });
  const draws = inWorlds.flat();
  return series.map((_, outcome) =>
    series.map((_, cause) =>
      amongDraws(
        mean(draws.map(([best]) => best[outcome][cause])),
        Float64Array.from(draws, ([, own]) => own[outcome][cause]),
      ),
    ),
  );
}
