// The answers under the graph as it stands, with its remainder, and under the other graphs that are possible.

import { reachable } from "@causeflow/graph";
import type { Grounds } from "./grounds.js";
import type { Interval, Rival } from "./intervals.js";
import type { Possibility } from "./possibilities.js";
import { possibilitiesOf } from "./possibilities.js";
import type { Experiment } from "./push.js";
import type { Earlier } from "./remainder.js";
import { earlierThan, outcomeBesideRoute, remainderOf } from "./remainder.js";
import type { Ends, Route } from "./route.js";
import { isConnected, routeOf } from "./route.js";
import type { Structure } from "./structure.js";
import type { Pooled } from "./trial.js";
import { pooled, tryAndDraw, tryRoute } from "./trial.js";
import type { Work } from "./work.js";
import { inTurn, mapped, spanning } from "./work.js";

/** Another graph gets this many times fewer draws: only the far end of its interval can count. */
const FEWER_DRAWS = 4;

interface Own {
  /** Whether links that the graph lacks could carry some of the effect. */
  mayLack: boolean;
  answers: Pooled[];
  /** The route's part of each estimate. */
  byRoute: number[];
  /** How far a link could go unseen, as a variance. */
  unseen: number[];
  /** The answers if only its known causes came before the cause. */
  others: Pooled[][];
}

/** Whether the outcome goes with the cause for another reason: it acts on the cause, or a hidden cause on both. */
function isOtherwiseLinked(structure: Structure, { steps }: Route, { cause, outcome, periods }: Ends): boolean {
  if (periods > 0) return false;
  const onRoute = [outcome, ...steps.map(({ question }) => question.child)];
  return (
    reachable(structure.presentParents, cause).has(outcome) ||
    structure.loopOf(cause).length > 0 ||
    structure.partnersOf(cause).some((other) => onRoute.includes(other))
  );
}

export function* underGraph(grounds: Grounds, route: Route, experiment: Experiment, mayLack: boolean): Work<Own> {
  const { worlds, structure } = grounds;

  const drawn = yield* spanning(
    0,
    0.8,
    inTurn(worlds, (world) => tryAndDraw(world, route, experiment, worlds.length)),
  );
  const answers = pooled(drawn);
  const plain = {
    mayLack,
    answers,
    byRoute: answers.map(({ estimate }) => estimate),
    unseen: answers.map(() => 0),
    others: [],
  };
  if (!mayLack) return plain;
  const isExplained = isOtherwiseLinked(structure, route, experiment);
  const earlier = earlierThan(structure, experiment);
  const orders = earlier.perhaps.length > 0 && !isExplained ? [earlier, { ...earlier, perhaps: [] }] : [earlier];
  const remainders = yield* spanning(
    0.8,
    1,
    mapped(worlds, (world) => {
      const rest = outcomeBesideRoute(world, route, experiment);
      return orders.flatMap((order) => remainderOf(world, rest, experiment, order) ?? []);
    }),
  );
  const fitted = Math.min(...remainders.map(({ length }) => length));
  if (fitted === 0) return plain;
  // Along the cause's line the remainder's error takes the place of the route's, which it undoes.
  const [whole, ...others] = orders.slice(0, fitted).map((_, order) =>
    pooled(
      drawn.map(({ estimates, variances }, world) => {
        const rest = remainders[world][order];
        return {
          estimates: isExplained ? estimates : estimates.map((own, at) => own + rest.estimates[at]),
          variances: variances.map((own, at) => Math.max(own, rest.variances[at])),
        };
      }),
    ),
  );
  return { ...plain, answers: whole, others, unseen: [...remainders[0][0].variances] };
}

/** Another graph counts if it makes or breaks the connection, or moves an estimate out of its interval. */
export function* underOthers(
  { worlds: [world], structure }: Grounds,
  route: Route,
  experiment: Experiment,
  own: Own,
  intervals: Interval[],
): Work<(Omit<Possibility, "structure"> & { rivals: Rival[] })[]> {
  const wasExplained = own.mayLack && isOtherwiseLinked(structure, route, experiment);
  const known = new Map<string, Omit<Rival, "chance">[] | undefined>([[JSON.stringify([route, false]), undefined]]);
  /** With `earlier`, what this graph explained otherwise counts as an effect there. */
  function* answersOn(changed: Route, earlier?: Earlier): Work<Omit<Rival, "chance">[] | undefined> {
    if (!changed.steps.every(({ question }) => world.canFit(question))) return [];
    const [was, is] = [route, changed].map(isConnected);
    const rest = earlier && remainderOf(world, outcomeBesideRoute(world, changed, experiment), experiment, earlier);
    const { estimates, variances } = yield* is && !was
      ? tryAndDraw(world, changed, experiment, FEWER_DRAWS)
      : tryRoute(world, changed, experiment);
    const answers = own.answers.map(({ estimate, variance: ours }, at) => ({
      estimate: estimates[at] + (rest?.estimates[at] ?? (was && is ? estimate - own.byRoute[at] : 0)),
      variance: was && is ? ours : Math.max(variances[at], own.unseen[at]),
    }));
    return was !== is ||
      answers.some(({ estimate }, at) => estimate < intervals[at].low || estimate > intervals[at].high)
      ? answers
      : undefined;
  }
  const counted = yield* inTurn(possibilitiesOf(structure, experiment), function* ({ structure: other, chance, pair }) {
    const changed = routeOf(other, experiment);
    const isFreed = wasExplained && !isOtherwiseLinked(other, changed, experiment);
    const key = JSON.stringify([changed, isFreed]);
    if (known.has(key) && !pair) return [];
    if (!known.has(key))
      known.set(key, yield* answersOn(changed, isFreed ? earlierThan(other, experiment) : undefined));
    const rivals = known.get(key)?.map((answer) => ({ ...answer, chance }));
    return rivals ? [{ chance, pair, rivals }] : [];
  });
  return counted.flat();
}
