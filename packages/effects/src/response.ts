// Responses to a shock, in the caller's names and units.

import type { Notice } from "@causeflow/core";
import { evenlySpread, noticeAbout, present, sequence } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { accumulated } from "./accumulate.js";
import { valueNotices } from "./ends.js";
import type { Standing } from "./model/grounds.js";
import type { Interval } from "./model/intervals.js";
import { amongDraws, withoutBounds } from "./model/intervals.js";
import { hasOrder } from "./model/readings.js";
import type { Ends } from "./model/route.js";
import type { Work } from "./model/work.js";
import { spanning } from "./model/work.js";
import { pathNotices, standingNotices } from "./notices.js";
import type { Paths } from "./series/impulse.js";
import { fitSystems, pathsOf } from "./series/impulse.js";
import { standingOf } from "./series/standing.js";
import type { EffectStudy } from "./study.js";
import type { Level } from "./units.js";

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

function rowsOf({ units }: EffectStudy, variable: number): number[] {
  const { own } = units[variable];
  return [
    ...evenlySpread(
      sequence(own.length).filter((row) => !Number.isNaN(own[row])),
      UNIT_ROWS,
    ),
  ];
}

/** A quarter's value need not be in the row that stands for the quarter. */
function meanLevel({ table }: EffectStudy, name: string, { values }: Level): number {
  const seen = present(values);
  return mean(seen.length > 0 ? seen : present(table.columns.find((column) => column.name === name)?.values ?? seen));
}

/** The mean change in the caller's units that a change on the analysed scale makes. */
export function converterOf(study: EffectStudy, variable: number): (change: number) => number {
  const [{ toOwn, level, own }, { name, values }] = [study.units[variable], study.dataset.variables[variable]];
  const rows = rowsOf(study, variable);
  if (level) {
    const usual = level.toScale(meanLevel(study, name, level));
    return (change) => level.fromScale(usual + change) - level.fromScale(usual);
  }
  if (own === values) return Number;
  return (change) =>
    Number.isFinite(change)
      ? mean(rows.map((row) => toOwn(values[row] + change / 2, row) - toOwn(values[row] - change / 2, row)))
      : change;
}

export function periodsOf(study: EffectStudy, outcome: number, paths: Paths, { remarks }: Standing): Period[] {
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

export function levelNotices({ units, dataset }: EffectStudy, outcomes: readonly number[]): Notice[] {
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
