// Every series' response to every other's shock, with the shares of their forecast variance.

import type { ForecastGain, Notice } from "@causeflow/core";
import { InputError, parseOptions, present } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { accumulated } from "./accumulate.js";
import { askedEnds } from "./ends.js";
import type { Interval } from "./model/intervals.js";
import { hasOrder } from "./model/readings.js";
import { now } from "./model/structure.js";
import type { Work } from "./model/work.js";
import { inTurn, spanning } from "./model/work.js";
import { standingNotices } from "./notices.js";
import type { ResponsesQuestion } from "./questions.js";
import { responsesQuestion } from "./questions.js";
import type { Response } from "./response.js";
import { converterOf, levelNotices, periodsOf } from "./response.js";
import { fitSystems, pathsOf, varianceShares } from "./series/impulse.js";
import { MAX_CORE } from "./series/members.js";
import { standingOf } from "./series/standing.js";
import type { EffectStudy } from "./study.js";
import { wildNotices } from "./values.js";

export interface Responses {
  series: string[];
  periods: number;
  /** For each cause and outcome. A shock is the cause's usual surprise in one period, and `size` says how large. */
  responses: (Omit<Response, "notices"> & {
    cause: string;
    outcome: string;
    size: number;
    /** Of the variance of the outcome's forecast error `periods` later, the share that the cause's shocks make. */
    share: Interval;
  })[];
  /** By a result's record: how much its leads improve the forecast of each series that has some. */
  forecasts: (ForecastGain & { column: string })[];
  notices: Notice[];
}

function seriesOf(study: EffectStudy, among?: string[]): string[] {
  if (!study.timed)
    throw new InputError(
      "This graph has no lags, and so no responses over time. Name a cause and an outcome, or discover with --lags.",
    );
  const isSeries = (name: string): boolean =>
    !study.unsearched.has(name) && hasOrder(study.dataset.variables[study.positions.get(name) ?? -1]);
  const series = among ? [...new Set(among)] : study.columns.filter(isSeries);
  if (series.length === 0) throw new InputError("Responses need series of numbers, and this graph has none.");
  if (series.length <= MAX_CORE) return series;
  throw new InputError(
    `A grid of responses holds ${MAX_CORE} series at the most, and there are ${series.length}. Choose some with --among, or name a cause and an outcome.`,
  );
}

export function* responsesIn(study: EffectStudy, asked?: ResponsesQuestion): Work<Responses> {
  const { among, periods } = parseOptions(responsesQuestion, asked);
  const series = seriesOf(study, among);
  const variables = series.map((name) => askedEnds(study, name, name).outcome);
  const systems = yield* spanning(0, 0.2, fitSystems(study, variables, study.depth));
  const shares = yield* spanning(
    0.2,
    0.5,
    varianceShares(study, systems, variables, periods, (variable, path) =>
      accumulated(path, study.units[variable].level),
    ),
  );
  const standings = variables.map((cause) => standingOf(study, cause, cause));
  const responses = yield* spanning(
    0.5,
    1,
    inTurn(variables, function* (cause, from) {
      const step = systems[0].deviations[systems[0].members.indexOf(cause)];
      const center = mean(present(study.worlds[0].readings.values(now(cause))));
      const paths = yield* pathsOf(study, systems, cause, [center - step / 2, center + step / 2], variables, periods);
      const { identified } = standings[from];
      return variables.map((outcome, to) => ({
        cause: series[from],
        outcome: series[to],
        size: converterOf(study, cause)(step),
        identified,
        share: shares[to][from],
        response: periodsOf(study, outcome, paths[to], standings[from]),
      }));
    }),
  );
  const standing = {
    identified: standings.every(({ identified }) => identified),
    open: standings.flatMap(({ open }) => open),
    remarks: standings.flatMap(({ remarks }) => remarks),
  };
  return {
    series,
    periods,
    responses: responses.flat(),
    forecasts: [...study.forecasts]
      .filter(([column]) => series.includes(column))
      .map(([column, forecast]) => ({ column, ...forecast })),
    notices: [
      ...standingNotices(study, standing, "The bands span the possibilities."),
      ...levelNotices(study, variables),
      ...wildNotices(study, variables),
    ],
  };
}
