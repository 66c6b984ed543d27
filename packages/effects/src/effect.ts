// Total effects and dose-response curves, in the caller's names and units.

import { InputError, type Notice, parseOptions, quoted } from "@causeflow/core";
import { quantile } from "@causeflow/numerics";
import { askedEnds, usualEnds, valueNotices } from "./ends.js";
import type { Interval } from "./model/intervals.js";
import type { Ends } from "./model/route.js";
import { totalEffect } from "./model/total-effect.js";
import type { Work } from "./model/work.js";
import { pathNotices, standingNotices } from "./notices.js";
import { type EffectQuestion, effectQuestion } from "./questions.js";
import type { Period } from "./response.js";
import { responseIn } from "./response.js";
import type { EffectStudy } from "./study.js";
import { numberFor, seenValues, shownValue } from "./values.js";

/** A curve covers all but this share of the cause's values at either end. */
const CURVE_TAIL = 0.02;
const CURVE_POINTS = 21;

interface Answer {
  cause: string;
  outcome: string;
  /** False where the graph or the instruments leave other answers open. The intervals then span them. */
  identified: boolean;
  notices: Notice[];
}

/** The change of the outcome's mean when the cause is set to `to` and not to `from`, with its 95% interval. */
export interface Effect extends Answer, Interval {
  from: number | string;
  to: number | string;
  /** Under lags: that change in the period of the shock, and in each one after it. */
  response?: Period[];
}

export interface DoseResponse extends Answer {
  /** The outcome's mean with the cause set to each value, and its 95% interval. */
  points: (Interval & { value: number | string })[];
}

function* measure(
  study: EffectStudy,
  ends: Ends,
  doses: number[],
  contrast: boolean,
): Work<Pick<Answer, "identified" | "notices"> & { intervals: Interval[] }> {
  const { cause, outcome } = ends;
  const { units, dataset } = study;
  const found = yield* totalEffect(study, {
    ...ends,
    doses,
    contrast,
    toCause: units[cause].toAnalysed,
    fromOutcome: units[outcome].toOwn,
  });
  if (Number.isNaN(found.intervals[0].estimate)) {
    const [from, to] = [cause, outcome].map((variable) => quoted(dataset.variables[variable].name));
    throw new InputError(`No row has ${from}, ${to} and all the variables between them.`);
  }
  const notices = [
    ...standingNotices(study, found, "The interval spans the possibilities."),
    ...(found.remarks.length > 0 ? [] : pathNotices(study, ends, false)),
    ...valueNotices(study, cause, doses, [cause, outcome]),
  ];
  return { intervals: found.intervals, identified: found.identified, notices };
}

export function* effectIn(study: EffectStudy, asked: EffectQuestion): Work<Effect> {
  const { cause, outcome, periods, ...values } = parseOptions(effectQuestion, asked);
  const ends = askedEnds(study, cause, outcome);
  const doses = [values.from, values.to].map((value, end) =>
    value === undefined ? usualEnds(study, ends.cause)[end] : numberFor(study, ends.cause, value),
  );
  const [from, to] = doses.map((dose) => shownValue(study, ends.cause, dose));
  if (!study.timed) {
    const { intervals, identified, notices } = yield* measure(study, ends, doses, true);
    return { ...intervals[0], identified, cause, outcome, from, to, notices };
  }
  // A lagged copy as the cause asks about that one delay.
  const isShock = ends.periods === 0;
  const { response, identified, notices } = yield* responseIn(
    study,
    isShock ? { ...ends, periods } : ends,
    doses,
    isShock,
  );
  const { estimate, low, high } = response[ends.periods];
  return { estimate, low, high, identified, cause, outcome, from, to, ...(isShock && { response }), notices };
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
export function* doseResponseIn(study: EffectStudy, asked: EffectQuestion): Work<DoseResponse> {
  const { cause, outcome, from, to } = parseOptions(effectQuestion, asked);
  const ends = askedEnds(study, cause, outcome);
  const extra = [from, to].flatMap((value) => (value === undefined ? [] : numberFor(study, ends.cause, value)));
  const doses = curveDoses(study, ends.cause, extra);
  const { intervals, identified, notices } = yield* measure(study, ends, doses, false);
  const points = intervals.map((interval, at) => ({ value: shownValue(study, ends.cause, doses[at]), ...interval }));
  return { cause, outcome, identified, points, notices };
}
