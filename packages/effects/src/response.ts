// Responses to a shock, in the caller's names and units.
import type { ForecastGain, Notice } from "@causeflow/core";
import { InputError, noticeAbout, parseOptions } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { observedOf } from "@causeflow/regression";
import { accumulated } from "./accumulate.js";
import { askedEnds, valueNotices } from "./ends.js";
import { evenlySpread, everyRow } from "./model/family.js";
import type { Standing } from "./model/grounds.js";
import type { Interval } from "./model/intervals.js";
import { amongDraws, withoutBounds } from "./model/intervals.js";
import { hasOrder } from "./model/readings.js";
import type { Ends } from "./model/route.js";
import { now } from "./model/structure.js";
import type { Work } from "./model/work.js";
import { inTurn, spanning } from "./model/work.js";
import { pathNotices, standingNotices } from "./notices.js";
import type { ResponsesQuestion } from "./questions.js";
import { responsesQuestion } from "./questions.js";
import type { Paths } from "./series/impulse.js";
import { fitSystems, pathsOf, varianceShares } from "./series/impulse.js";
import { MAX_CORE } from "./series/members.js";
import { standingOf } from "./series/standing.js";
import type { EffectStudy } from "./study.js";
import { wildNotices } from "./values.js";

/** Rows over which a change of units is averaged. */
const UNIT_ROWS = 200;

export interface Period extends Interval {
  period: number;
  /** For a series that was analysed as its changes: the response of those, which the level's adds up. */
  change?: Interval;
}

export interface Response {
  response: Period[];
  identified: boolean;
  notices: Notice[];
}

/** Every series' response to every other's shock. */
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

function rowsOf({ units }: EffectStudy, variable: number): number[] {
  const { own } = units[variable];
  return [
    ...evenlySpread(
      everyRow(own.length).filter((row) => !Number.isNaN(own[row])),
      UNIT_ROWS,
    ),
  ];
}

/** The mean change in the caller's units that a change on the analysed scale makes. */
function converterOf(study: EffectStudy, variable: number): (change: number) => number {
  const [{ toOwn, level, own }, { values }] = [study.units[variable], study.dataset.variables[variable]];
  const rows = rowsOf(study, variable);
  if (level) {
    const usual = level.toScale(mean(observedOf(level.values)));
    return (change) => level.fromScale(usual + change) - level.fromScale(usual);
  }
  if (own === values) return Number;
  return (change) =>
    Number.isFinite(change)
      ? mean(rows.map((row) => toOwn(values[row] + change / 2, row) - toOwn(values[row] - change / 2, row)))
      : change;
}

function periodsOf(study: EffectStudy, outcome: number, paths: Paths, { remarks }: Standing): Period[] {
  const [{ level }, convert] = [study.units[outcome], converterOf(study, outcome)];
  const isUnbounded = remarks.some(({ unbounded }) => unbounded);
  const intervalsOf = ({ best, resampled }: Paths): Interval[] =>
    Array.from(best, (estimate, period) =>
      amongDraws(
        estimate,
        Float64Array.from(resampled, (path) => path[period]),
      ),
    ).map((interval) => (isUnbounded && interval.low < interval.high ? withoutBounds(interval) : interval));
  const changes = intervalsOf(paths);
  const levels = level
    ? intervalsOf({
        best: accumulated(paths.best, level),
        resampled: paths.resampled.map((path) => accumulated(path, level)),
      })
    : changes;
  return levels.map(({ estimate, low, high }, period) => ({
    period,
    estimate: convert(estimate),
    low: convert(low),
    high: convert(high),
    ...(level && { change: changes[period] }),
  }));
}

function levelNotices({ units, dataset }: EffectStudy, outcomes: readonly number[]): Notice[] {
  const names = outcomes
    .filter((variable) => units[variable].level)
    .map((variable) => dataset.variables[variable].name);
  return noticeAbout(
    "accumulated",
    "These were analysed as changes, and their responses are added up to the table's own units, at their mean levels",
    names,
  );
}

export function* responseIn(study: EffectStudy, ends: Ends, doses: number[], isShock: boolean): Work<Response> {
  const { cause, outcome, periods } = ends;
  const standing = standingOf(study, cause, outcome);
  const systems = yield* spanning(0, 0.5, fitSystems(study, [...new Set([cause, outcome])], study.depth));
  const analysed = doses.map((dose) =>
    mean(rowsOf(study, cause).map((row) => study.units[cause].toAnalysed(dose, row))),
  );
  const isLevels = !hasOrder(study.dataset.variables[cause]);
  const [paths] = yield* spanning(
    0.5,
    1,
    pathsOf(study, systems, cause, isLevels ? doses : analysed, [outcome], periods),
  );
  const notices = [
    ...standingNotices(study, standing, "The interval spans the possibilities."),
    ...pathNotices(study, ends, isShock),
    ...valueNotices(study, cause, doses, study.units[outcome].level ? [cause] : [cause, outcome]),
    ...levelNotices(study, [outcome]),
  ];
  return { response: periodsOf(study, outcome, paths, standing), identified: standing.identified, notices };
}

function seriesOf(study: EffectStudy, among?: string[]): string[] {
  if (!study.timed)
    throw new InputError(
      "This graph has no lags, and so no responses over time. Name a cause and an outcome, or discover with --lags.",
    );
  const isSeries = (name: string): boolean =>
    !study.unsearched.has(name) && hasOrder(study.dataset.variables[study.positions.get(name) ?? -1]);
  const series = among ? [...new Set(among)] : study.columns.filter(isSeries);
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
      const center = mean(observedOf(study.worlds[0].readings.values(now(cause))));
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
