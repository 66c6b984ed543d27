// An effect under the graph as it stands, with what the graph may have missed, and what its doubts leave open.

import { effectByInstruments, ownInstruments } from "./by-instruments.js";
import type { Grounds, Standing } from "./grounds.js";
import { remarksOn, withinReach } from "./grounds.js";
import type { Interval } from "./intervals.js";
import { around, besideRivals, withoutBounds } from "./intervals.js";
import { directedFrom, EVEN, isDoubtful } from "./possibilities.js";
import type { Experiment } from "./push.js";
import type { Remark } from "./remark.js";
import { isObstacle } from "./remark.js";
import { underGraph, underOthers } from "./rivals.js";
import type { Route } from "./route.js";
import { isConnected, routeOf } from "./route.js";
import type { Pair } from "./structure.js";
import { degreesOf } from "./trial.js";
import type { Work } from "./work.js";
import { spanning } from "./work.js";

export interface TotalEffect extends Standing {
  /** For each dose or contrast, in the last period. */
  intervals: Interval[];
}

function frontDoorOf({ steps }: Route, cause: number): Remark[] {
  const closed = steps.find(({ question }) => question.partners.some(({ child }) => child === cause));
  const variables = closed?.moved.map(([input]) => closed.question.parents[input].variable);
  return variables ? [{ code: "front-door", cause, variables }] : [];
}

/** A remainder, shrunk by the share of its square that chance would give (James and Stein, 1961). */
const beyondChance = (remainder: number, variance: number): number =>
  remainder && remainder * Math.max(0, 1 - variance / remainder ** 2);

function* byGraph(grounds: Grounds, route: Route, experiment: Experiment, mayLack: boolean): Work<TotalEffect> {
  const {
    worlds: [world],
    structure,
  } = grounds;
  const own = yield* spanning(0, 0.7, underGraph(grounds, route, experiment, mayLack));
  const spare = degreesOf(world, route);
  const sampling = own.answers.map(({ estimate, variance: spread, degrees }) =>
    around(estimate, spread, Math.min(spare, degrees)),
  );
  const others = yield* spanning(0.7, 1, underOthers(grounds, route, experiment, own, sampling));
  const intervals = sampling.map((interval, at) => {
    const rivals = [
      ...others.flatMap((other) => other.rivals[at] ?? []),
      ...own.others.map((other) => ({ ...other[at], chance: EVEN })),
    ];
    const byRoute = own.byRoute[at];
    const estimate = isConnected(route)
      ? byRoute + beyondChance(interval.estimate - byRoute, own.unseen[at])
      : interval.estimate;
    // The remainder may as well come from a faint arrow into the cause.
    return besideRivals({ ...interval, estimate }, [...rivals, { chance: EVEN, estimate: byRoute, variance: 0 }]);
  });
  const isUnexplained = !isConnected(route) && experiment.contrast && (sampling[0].low > 0 || sampling[0].high < 0);
  const entangled = route.steps.flatMap(({ question: { child, parents }, moved }) =>
    structure
      .entangledWith(child)
      .filter((parent) => moved.some(([input]) => parents[input].variable === parent))
      .map((parent): Pair => [parent, child]),
  );
  const doubtful = others.filter(({ chance }) => isDoubtful(chance));
  const open = [
    ...entangled,
    ...doubtful.flatMap(({ pair }) => (pair ? [pair] : [])),
    ...(isUnexplained ? [[experiment.cause, experiment.outcome] as const] : []),
  ];
  const identified = open.length + doubtful.length === 0;
  const remarks = [
    ...remarksOn(
      world,
      route.steps.map(({ question }) => question),
    ),
    ...(identified ? frontDoorOf(route, experiment.cause) : []),
  ];
  return { intervals, identified, open, remarks };
}

export function* totalEffect(drawn: Grounds, experiment: Experiment): Work<TotalEffect> {
  const { cause, outcome, periods } = experiment;
  const grounds = { ...drawn, structure: directedFrom(drawn.structure, cause) };
  const {
    worlds: [world],
    structure,
    mayCause,
  } = grounds;
  const route = routeOf(structure, experiment);
  const mayLack = mayCause !== undefined && (periods > 0 || withinReach(grounds, cause).has(outcome));
  let found: TotalEffect;
  if (periods === 0 && ownInstruments(structure, cause).length > 0 && (mayLack || isConnected(route))) {
    const { intervals, remarks } = effectByInstruments(world, structure, experiment);
    const loops = remarksOn(
      world,
      route.steps.map(({ question }) => question).filter(({ loop }) => loop),
    );
    found = {
      intervals,
      identified: true,
      open: [],
      remarks: [...loops.filter(({ code }) => code === "loop"), ...remarks],
    };
  } else found = yield* byGraph(grounds, route, experiment, mayLack);
  const intervals = found.remarks.some(({ unbounded }) => unbounded)
    ? found.intervals.map(withoutBounds)
    : found.intervals;
  return { ...found, intervals, identified: found.identified && !found.remarks.some(isObstacle) };
}
