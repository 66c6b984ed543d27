// If x -> y is linear, what the line leaves of y is unrelated to any function of x. In a loop, or under a hidden cause,
// that fails both ways (Hyvärinen and Smith, 2013; FASK, Sanchez-Romero et al., 2019).

import { MIN_ROWS } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import { addProduct, divideRows, kink, momentsOf, Panel, withPanels } from "@causeflow/numerics";
import type { Entry, Measures } from "@causeflow/stage";
import { clarityOf } from "./dependence.js";
import { dampingOf, meanProduct, skewOf, standardOn, thinned, times } from "./rows.js";

/** In standard deviations: a cause that is further out than this is in one of its tails. */
const OFF_CENTRE = 1e-6;

/** What a line in the standardized `cause` leaves of a column. */
function beyondLine(column: Panel, cause: Panel): Panel {
  const left = Panel.filled(column.rows, 1, -momentsOf(column).mean);
  addProduct(left, column, [1]);
  addProduct(left, cause, [-meanProduct(column, cause)]);
  return left;
}

/** How the noise goes with what a function of the cause has beyond a line: in correlations, and in standard errors. */
function along(bent: Panel, cause: Panel, noise: Panel, slope: number): number[] {
  const beyond = beyondLine(bent, cause);
  const { mean, variance } = momentsOf(times(beyond, noise));
  const moment = Math.sign(slope) * mean;
  return [
    Math.asinh((20 * moment) / Math.sqrt(meanProduct(beyond, beyond)) || 0),
    clarityOf(moment / Math.sqrt(variance / cause.rows) || 0),
  ];
}

/** Their correlation about zero, in the rows where the cause is on this side of it. */
function correlationOn(side: number, cause: Panel, effect: Panel): number {
  const [tail, inTail] = [Panel.filled(cause.rows, 1, 0), Panel.allocate(cause.rows, 1)];
  addProduct(tail, cause, [side]);
  kink(tail, tail, 0);
  divideRows(inTail, tail, tail, OFF_CENTRE);
  return (
    (side * meanProduct(tail, effect)) / Math.sqrt(meanProduct(tail, tail) * meanProduct(times(inTail, effect), effect))
  );
}

function asCause(cause: Panel, effect: Panel): Measures {
  const [slope, noise] = [meanProduct(cause, effect), beyondLine(effect, cause)];
  // Signs are taken from the data, so that turning a column upside down changes nothing.
  const skew = skewOf(cause);
  const lean = Math.tanh(5 * (skew + Math.sign(slope) * skewOf(effect)));
  const sizes = Panel.allocate(cause.rows, 1);
  kink(sizes, cause, -1);
  const [coskew, coskewClarity] = along(sizes, cause, noise, slope).map((value) => lean * value);
  const [cotails, cotailsClarity] = along(times(cause, dampingOf(cause)), cause, noise, slope);
  const inLongTail = Math.asinh(20 * Math.sign(slope) * (correlationOn(Math.sign(lean), cause, effect) - slope) || 0);
  return { skew: Math.asinh(2 * lean * skew), coskew, coskewClarity, cotails, cotailsClarity, inLongTail };
}

export function compareSkews(models: ModelColumns, ends: readonly [number, number]): Entry {
  if (ends.some((end) => models.traitsOf(end).categorical)) return {};
  const rows = thinned(models.features.completeRows.of(ends));
  if (rows.count < MIN_ROWS) return {};
  return withPanels(() => {
    const [first, second] = ends.map((end) => standardOn(models.responseOf(end, "own").values, rows));
    return { forward: asCause(first, second), backward: asCause(second, first) };
  });
}
