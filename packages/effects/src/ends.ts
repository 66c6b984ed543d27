// The cause, the outcome and the values that a question names, and what an answer should say of them.

import type { Notice } from "@causeflow/core";
import { InputError, quoted } from "@causeflow/core";
import { quantile } from "@causeflow/numerics";
import { hasOrder } from "./model/readings.js";
import type { Ends } from "./model/route.js";
import type { EffectStudy } from "./study.js";
import { inputNamed, rangeNotices, seenValues, short, unitNotices, wildNotices } from "./values.js";

/** The default ends, and wider ones for a column so tied that those are equal. */
const END_SHARES = [0.25, 0.1, 0.01, 0];

/** Its `periods` are the delay of a cause that is a lagged copy. */
export function askedEnds(study: EffectStudy, cause: string, outcome: string): Ends {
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
  return { cause: source.variable, outcome: target.variable, periods: source.lag };
}

export function usualEnds(study: EffectStudy, cause: number): number[] {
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

export function valueNotices(study: EffectStudy, cause: number, doses: number[], variables: number[]): Notice[] {
  const describe = (outside: number[]): string =>
    `To reach ${(outside.length > 2 ? [outside[0], outside[outside.length - 1]] : outside).map(short).join(" and ")},`;
  return [
    ...rangeNotices(study, cause, doses, describe),
    ...unitNotices(study, variables),
    ...wildNotices(study, variables),
  ];
}
