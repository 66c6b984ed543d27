// Total effects and dose-response curves, in the caller's names and units.
import { InputError, type Notice, parseOptions, quoted } from "@causeflow/core";
import { quantile } from "@causeflow/numerics";
import { directedFrom } from "./model/possibilities.js";
import { hasOrder } from "./model/readings.js";
import { type TotalEffect, totalEffect } from "./model/total-effect.js";
import type { Interval } from "./model/trial.js";
import { type EffectQuestion, effectQuestion } from "./questions.js";
import type { EffectStudy } from "./study.js";
import {
  inputNamed,
  numberFor,
  rangeNotices,
  seenValues,
  short,
  shownValue,
  unidentifiedNotice,
  unitNotices,
  wildNotices,
} from "./values.js";

/** The default ends, and wider ones for a column so tied that those are equal. */
const END_SHARES = [0.25, 0.1, 0.01, 0];
/** A curve covers all but this share of the cause's values at either end. */
const CURVE_TAIL = 0.02;
const CURVE_POINTS = 21;

interface Answer {
  cause: string;
  outcome: string;
  /** False where an undecided arrow or a confounded pair matters. The intervals then span the possibilities. */
  identified: boolean;
  notices: Notice[];
}

/** The change of the outcome's mean when the cause is set to `to` and not to `from`, with its 95% interval. */
export interface Effect extends Answer, Interval {
  from: number | string;
  to: number | string;
  /** Under lags: that change in the period of the shock, and in each one after it. */
  response?: (Interval & { period: number })[];
}

export interface DoseResponse extends Answer {
  /** The outcome's mean with the cause set to each value, and its 95% interval. */
  points: (Interval & { value: number | string })[];
}

interface Ends {
  cause: number;
  outcome: number;
  /** The periods from the cause to the outcome. */
  delay: number;
}

function endsOf(study: EffectStudy, { cause, outcome }: EffectQuestion): Ends {
  const [source, target] = [cause, outcome].map((name) => inputNamed(study, name));
  if (target.lag > 0)
    throw new InputError(`The outcome ${quoted(outcome)} is in the past. Ask about a column as it is now.`);
  if (cause === outcome && !study.timed) throw new InputError(`The cause and the outcome are both ${quoted(cause)}.`);
  if (!hasOrder(study.dataset.variables[target.variable])) {
    throw new InputError(
      `The outcome ${quoted(outcome)} has unordered levels, and so no mean. what-if gives each row's level, and --continuous takes numbers in their order.`,
    );
  }
  const seen = seenValues(study, source.variable);
  if (!(seen[0] < seen[seen.length - 1]))
    throw new InputError(`Column ${quoted(cause)} is constant, so the data cannot show its effect.`);
  return { cause: source.variable, outcome: target.variable, delay: source.lag };
}

function usualEnds(study: EffectStudy, cause: number): number[] {
  const variable = study.dataset.variables[cause];
  if (!hasOrder(variable)) {
    throw new InputError(
      `Column ${quoted(variable.name)} has unordered levels. Name the two to compare, with --from and --to.`,
    );
  }
  const seen = seenValues(study, cause);
  const at = (share: number): number =>
    variable.kind === "continuous" ? quantile(seen, share) : seen[Math.round(share * (seen.length - 1))];
  return END_SHARES.map((share) => [at(share), at(1 - share)]).find(([low, high]) => low < high) ?? [];
}

function measure(
  study: EffectStudy,
  { cause, outcome, delay }: Ends,
  doses: number[],
  contrast: boolean,
  periods: number,
): TotalEffect & Pick<Answer, "notices"> {
  const { worlds, units, dataset } = study;
  const experiment = {
    cause,
    outcome,
    periods,
    doses,
    contrast,
    toCause: units[cause].toAnalysed,
    fromOutcome: units[outcome].toOwn,
  };
  const found = totalEffect(worlds, directedFrom(study.structure, cause), experiment);
  const columns = [cause, outcome].map((variable) => dataset.variables[variable].name);
  const [from, to] = columns.map(quoted);
  if (Number.isNaN(found.intervals[delay * (doses.length - Number(contrast))].estimate)) {
    throw new InputError(`No row has ${from}, ${to} and all the variables between them.`);
  }
  const notices = [
    ...(found.identified ? [] : [unidentifiedNotice(study, found.open, "The interval spans the possibilities.")]),
    ...(found.connected
      ? []
      : [{ code: "no-path" as const, message: `No path of the graph leads from ${from} to ${to}.`, columns }]),
    ...rangeNotices(
      study,
      cause,
      doses,
      (outside) =>
        `To reach ${(outside.length > 2 ? [outside[0], outside[outside.length - 1]] : outside).map(short).join(" and ")},`,
    ),
    ...unitNotices(study, [cause, outcome]),
    ...wildNotices(study, [cause, outcome]),
  ];
  return { ...found, notices };
}

export function effectIn(study: EffectStudy, asked: EffectQuestion): Effect {
  const { cause, outcome, periods, ...values } = parseOptions(effectQuestion, asked);
  const ends = endsOf(study, asked);
  const doses = [values.from, values.to].map((value, end) =>
    value === undefined ? usualEnds(study, ends.cause)[end] : numberFor(study, ends.cause, value),
  );
  // A lagged copy as the cause asks about that one delay.
  const isShock = study.timed && ends.delay === 0;
  const { intervals, identified, notices } = measure(study, ends, doses, true, isShock ? periods : ends.delay);
  const [from, to] = doses.map((dose) => shownValue(study, ends.cause, dose));
  const response = intervals
    .map((interval, period) => ({ period, ...interval }))
    .filter(({ estimate }) => !Number.isNaN(estimate));
  return { ...intervals[ends.delay], identified, cause, outcome, from, to, ...(isShock && { response }), notices };
}

function curveDoses(study: EffectStudy, cause: number, extra: number[]): number[] {
  const seen = seenValues(study, cause);
  if (study.dataset.variables[cause].kind === "categorical") return [...new Set(seen)];
  const ends = [quantile(seen, CURVE_TAIL), quantile(seen, 1 - CURVE_TAIL), ...usualEnds(study, cause), ...extra];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  return Array.from({ length: CURVE_POINTS }, (_, at) =>
    Math.min(high, low + ((high - low) * at) / (CURVE_POINTS - 1)),
  );
}

/** Over the bulk of the cause's values, and as far as `from` and `to` if they lie beyond it. */
export function doseResponseIn(study: EffectStudy, asked: EffectQuestion): DoseResponse {
  const { cause, outcome, from, to } = parseOptions(effectQuestion, asked);
  const ends = endsOf(study, asked);
  const extra = [from, to].flatMap((value) => (value === undefined ? [] : numberFor(study, ends.cause, value)));
  const doses = curveDoses(study, ends.cause, extra);
  const { intervals, identified, notices } = measure(study, ends, doses, false, ends.delay);
  const points = intervals
    .slice(-doses.length)
    .map((interval, at) => ({ value: shownValue(study, ends.cause, doses[at]), ...interval }));
  return { cause, outcome, identified, points, notices };
}
