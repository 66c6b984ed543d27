// One variable, and the columns that it is regressed on.

import { present } from "@causeflow/core";
import { fitSpline, withPanels } from "@causeflow/numerics";
import type { Block } from "@causeflow/regression";
import { amongMissing, Fit } from "@causeflow/regression";
import type { Adjusted } from "./adjustment.js";
import type { Comparison } from "./comparison.js";
import type { Cause } from "./families.js";

/** A curve follows a parabola or a threshold. A straight line for it would make a shifted cause look like a change. */
const CURVE_COLUMNS = 4;
const CURVE_LEVEL = 0.001;
/** The past is held fixed only where this share of the rows have one. */
const LEAST_WITH_PAST = 0.8;

export interface Equation {
  target: Adjusted;
  /** One for each cause. */
  causes: Float64Array[];
  /** In a series, the step before of the target and of its causes. */
  past: Float64Array[];
  /** What the causes have beyond a straight line, where the target follows it. */
  bends: Float64Array[];
}

function bendsOf({ groups }: Comparison, { target, causes, past }: Omit<Equation, "bends">): Float64Array[] {
  const within = (columns: Float64Array[]): Block => ({ columns: columns.map((column) => groups.within(column)) });
  return withPanels(() => {
    const straight = Fit.of(groups.within(target.values)).with([within([...causes, ...past])]);
    return causes.flatMap((cause) => {
      const curve = fitSpline(present(cause), CURVE_COLUMNS).columns.slice(1);
      const bends = curve.map((column) => amongMissing(cause, column));
      return straight.test(within(bends)).pValue < CURVE_LEVEL ? bends : [];
    });
  });
}

/** The measures must have no covariate left in them. */
export function equationOf(comparison: Comparison, target: Adjusted, own: number, given: readonly Cause[]): Equation {
  const { sample, timeline } = comparison;
  const columnOf = ({ measure, lag }: Cause): Float64Array => {
    const { values } = sample.measures[measure];
    return timeline && lag > 0 ? timeline.shifted(values, lag) : new Float64Array(values);
  };
  const hasPast = timeline && timeline.back(1).filter((row) => row >= 0).length >= LEAST_WITH_PAST * sample.rows;
  const isGiven = ({ measure, lag }: Cause): boolean =>
    given.some((cause) => cause.measure === measure && cause.lag === lag);
  const earlier = [{ measure: own, lag: 0 }, ...given].map(({ measure, lag }) => ({ measure, lag: lag + 1 }));
  const past = hasPast ? earlier.filter((cause) => !isGiven(cause)).map(columnOf) : [];
  const straight = { target, causes: given.map(columnOf), past };
  // Counting noise hides any curve, and a table in slabs has no time for them.
  const mayBend = sample.study && !sample.measures[own].counted && given.length > 0;
  return { ...straight, bends: mayBend ? bendsOf(comparison, straight) : [] };
}
