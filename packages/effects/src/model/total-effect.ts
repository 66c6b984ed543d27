// An effect under the graph as it stands, and its range over the graphs that are still possible.
import type { FittedWorld } from "./fitted-world.js";
import { possibilitiesOf } from "./possibilities.js";
import type { Experiment } from "./push.js";
import { type Route, routeOf } from "./route.js";
import type { Pair, Structure } from "./structure.js";
import { type Interval, type Trial, tryRoute } from "./trial.js";

export interface TotalEffect {
  /** For each period and, within it, each dose or contrast. */
  intervals: Interval[];
  /** Whether the graph has a path from the cause to the outcome. */
  connected: boolean;
  identified: boolean;
  /** The pairs whose doubt is enough to change the answer. It may take several together, which are not listed. */
  open: Pair[];
}

const isConnected = ({ outcomes }: Route): boolean => outcomes.some((slot) => slot !== undefined);

/** Another graph matters if it makes or breaks the connection, or moves the estimate out of its interval. */
export function totalEffect(worlds: readonly FittedWorld[], structure: Structure, experiment: Experiment): TotalEffect {
  const route = routeOf(structure, experiment);
  const own = tryRoute(worlds, route, experiment).intervals();
  const onRoute = new Set([experiment.cause, experiment.outcome, ...route.steps.map(({ question }) => question.child)]);
  const open = structure.confounded.filter((pair) => pair.every((end) => onRoute.has(end)));
  const verdicts = new Map<string, boolean>([[JSON.stringify(route), false]]);
  const rivals: Trial[] = [];
  for (const { structure: other, pair } of possibilitiesOf(structure, experiment, route)) {
    const changed = routeOf(other, experiment);
    const key = JSON.stringify(changed);
    if (!verdicts.has(key) && !changed.steps.every(({ question }) => worlds[0].canFit(question)))
      verdicts.set(key, true);
    if (!verdicts.has(key)) {
      const trial = tryRoute(worlds, changed, experiment);
      const matters =
        isConnected(changed) !== isConnected(route) ||
        (pair !== undefined && open.includes(pair)) ||
        trial.estimates.some((estimate, at) => estimate < own[at].low || estimate > own[at].high);
      verdicts.set(key, matters);
      if (matters) rivals.push(trial);
    }
    if (pair && verdicts.get(key)) open.push(pair);
  }
  const furthest = (at: number, side: number): Trial[] =>
    rivals.toSorted((a, b) => side * (a.estimates[at] - b.estimates[at])).slice(0, 1);
  const extremes = new Set(own.flatMap((_, at) => [...furthest(at, 1), ...furthest(at, -1)]));
  const others = Array.from(extremes, (trial) => trial.intervals());
  const intervals = own.map((interval, at) => {
    const all = [interval, ...others.map((other) => other[at]).filter(({ low }) => !Number.isNaN(low))];
    return { ...interval, low: Math.min(...all.map(({ low }) => low)), high: Math.max(...all.map(({ high }) => high)) };
  });
  const distinct = [...new Map(open.map((pair) => [`${pair}`, pair])).values()];
  return {
    intervals,
    connected: isConnected(route),
    identified: open.length === 0 && ![...verdicts.values()].includes(true),
    open: distinct,
  };
}
