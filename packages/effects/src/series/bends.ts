// A shock's first step follows the curve of each link that it takes. From there on the changes are spread over all the
// values that a series has, so its mean slopes carry them.

import { extent, gather } from "@causeflow/core";
import { standardize, variance } from "@causeflow/numerics";
import type { Term } from "@causeflow/regression";
import { leastSquares, startsOf, termOf, within } from "@causeflow/regression";
import { plainTerms } from "../model/family.js";
import { curveOf, straightTerms } from "../model/straight.js";
import { needsStraightFit } from "../model/straight-fits.js";
import type { MechanismQuestion } from "../model/structure.js";
import type { Autoregression } from "./autoregression.js";

const BEND_COLUMNS = 6;

/** What the curve of one link adds to its straight line, in the best fit and then in each resample. */
export interface Bend {
  member: number;
  lag: number;
  amounts: number[];
}

/** `doses` are the cause's two values, as analysed. */
export function bendsInto(
  { world, members, signs }: Autoregression,
  question: MechanismQuestion,
  cause: number,
  doses: number[],
): Bend[] {
  const family = !needsStraightFit(question) && world.family(question);
  if (!family) return [];
  const { rows, groups, predictors } = family;
  const taken = question.parents.flatMap(({ variable, lag }, position) =>
    variable === cause ? { position, lag } : [],
  );
  const values = gather(family.response, rows);
  const [plain, lines] = [plainTerms(family), straightTerms(family, family.parents)];
  const changesUnder = (termAt: (position: number) => Term): number[][] => {
    const terms = plain.map((term, at) => (taken.some(({ position }) => position === at) ? termAt(at) : term));
    const { coefficients, resampled } = leastSquares({
      terms,
      groups,
      response: standardize(values),
      shrink: true,
      resampling: { signs, rows },
    });
    const starts = startsOf(terms);
    return taken.map(({ position }) => {
      const range = extent(gather(predictors[position].values, rows));
      const [from, to] = doses.map((dose) => within(dose, ...range));
      return [coefficients, ...resampled].map((all) => {
        const curve = curveOf({ term: terms[position], position }, all.subarray(starts[position]));
        return curve(to) - curve(from);
      });
    });
  };
  const curved = changesUnder((at) => termOf(predictors[at], at, rows, BEND_COLUMNS));
  // Unordered levels have no line, and are no member: all of their effect enters here.
  const straight = members.includes(cause) ? changesUnder((at) => lines[at]) : undefined;
  const deviation = Math.sqrt(variance(values));
  return taken.map(({ lag }, at) => ({
    member: members.indexOf(question.child),
    lag,
    amounts: curved[at].map((change, draw) => deviation * (change - (straight?.[at][draw] ?? 0))),
  }));
}
