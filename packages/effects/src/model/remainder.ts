// What a cause does by ways that the graph lacks. Once the known routes' part is taken out of the outcome, whatever still
// follows the cause, given all that comes before it, is the rest of its effect (Robins's g-estimation, 1994).

import { evenlySpread, gather, present, sequence } from "@causeflow/core";
import { reachable } from "@causeflow/graph";
import { dot, mean, quantile, standardize, variance } from "@causeflow/numerics";
import type { Predictor, Term } from "@causeflow/regression";
import { combined, leastSquares, onObserved, partOf, unshrunk, zeroFilled } from "@causeflow/regression";
import { MAX_ROWS, plainTerms } from "./family.js";
import type { FittedWorld } from "./fitted-world.js";
import type { Convert, Experiment } from "./push.js";
import { push } from "./push.js";
import { hasOrder } from "./readings.js";
import type { Ends, Route } from "./route.js";
import { curveOf, straightTerms } from "./straight.js";
import type { Input } from "./structure.js";
import { distinctInputs, now, presentAmong, type Structure } from "./structure.js";
import type { Answers } from "./trial.js";

/** Of the variables that only may come before the cause: the most that are held, and the rows that each needs. */
const [MAX_EARLIER, ROWS_EACH] = [30, 10];
/** Rows over which a change of units is averaged. */
const UNIT_ROWS = 500;

const sameUnits: Convert = (value) => value;

function presentRows(values: Float64Array, most: number): Int32Array {
  return evenlySpread(
    sequence(values.length).filter((row) => !Number.isNaN(values[row])),
    most,
  );
}

/** The outcome of each row in which the cause is set, had the route carried one and the same value from it. */
export function outcomeBesideRoute(world: FittedWorld, route: Route, experiment: Experiment): Float64Array {
  const { cause, outcome, periods, doses, toCause } = experiment;
  const [x, later] = [world.readings.values(now(cause)), world.readings.shifted(periods)];
  const observed = world.readings.values(now(outcome));
  const y = x.map((_, row) => observed[later[row]] ?? Number.NaN);
  if (route.outcomes[periods] === undefined) return y;
  const rows = presentRows(x, MAX_ROWS);
  const usual = hasOrder(world.dataset.variables[cause]) ? quantile(gather(x, rows).sort(), 0.5) : toCause(doses[0], 0);
  const own: Experiment = {
    ...experiment,
    doses: [0, 1],
    contrast: true,
    toCause: (isOwn, row) => (isOwn ? x[row] : usual),
    fromOutcome: sameUnits,
  };
  const rest = new Float64Array(y.length).fill(Number.NaN);
  push(world, route, own, rows, { onChange: (row, change) => rest.fill(y[row] - change, row, row + 1) });
  return rest;
}

/** For each dose or contrast, what a unit of each of the term's coefficients adds to the outcome, in its own units. */
export function leversOf(term: Term, { readings }: FittedWorld, experiment: Experiment): Float64Array[] {
  const { doses, contrast, toCause, fromOutcome, outcome } = experiment;
  const y = readings.values(now(outcome));
  const rows = presentRows(y, UNIT_ROWS);
  const step = 1e-3 * Math.sqrt(variance(gather(y, rows))) || 1;
  const gain = mean(Array.from(rows, (row) => (fromOutcome(y[row] + step, row) - fromOutcome(y[row], row)) / step));
  const bases = term.columns.map((_, at) =>
    curveOf({ term, position: 0 }, new Float64Array(term.columns.length).fill(1, at, at + 1)),
  );
  const set = doses.map((dose) =>
    Float64Array.from(bases, (basis) => mean(Array.from(rows, (row) => basis(toCause(dose, row))))),
  );
  const baseline = contrast ? set[0] : term.columns.map(mean);
  return set.slice(Number(contrast)).map((own) => own.map((value, at) => gain * (value - baseline[at])));
}

/** Those of the candidates that go most with both the cause and the response, as lines that may be shrunk away. */
function likeliestOf(
  { readings, dataset }: FittedWorld,
  candidates: readonly number[],
  ends: Float64Array[],
): Predictor[] {
  const filled = (values: Float64Array): Float64Array => zeroFilled(onObserved(values, standardize));
  const [x, y] = ends.map(filled);
  return candidates
    .filter((variable) => hasOrder(dataset.variables[variable]))
    .map((variable) => {
      const values = filled(readings.values(now(variable)));
      return { variable, weight: (Math.abs(dot(values, x)) + Math.sqrt(x.length)) * Math.abs(dot(values, y)) };
    })
    .sort((a, b) => b.weight - a.weight)
    .slice(0, Math.min(MAX_EARLIER, present(ends[1]).length / ROWS_EACH))
    .map(({ variable }) => ({ values: filled(readings.values(now(variable))), shape: "line", optional: true }));
}

/** What comes before a cause. */
export interface Earlier {
  /** Its own causes, by the graph. */
  surely: Input[];
  /** All else that the graph does not put after it. */
  perhaps: number[];
}

export function earlierThan(structure: Structure, { cause, outcome }: Ends): Earlier {
  const later = new Set([cause, outcome].flatMap((variable) => [...reachable(structure.presentChildren, variable)]));
  const causes = [...structure.parents[cause], ...structure.partnersOf(cause).map(now)];
  const surely = distinctInputs(causes.filter(({ variable, lag }) => lag > 0 || !later.has(variable)));
  const known = new Set(presentAmong(surely));
  return {
    surely,
    perhaps: [...structure.parents.keys()].filter((variable) => !later.has(variable) && !known.has(variable)),
  };
}

/** The slope of `rest` on the cause, as changes of the outcome. Undefined if too few rows are left. */
export function remainderOf(
  world: FittedWorld,
  rest: Float64Array,
  experiment: Experiment,
  { surely, perhaps }: Earlier,
): Answers | undefined {
  const { cause, outcome } = experiment;
  const held = likeliestOf(world, perhaps, [world.readings.values(now(cause)), rest]);
  const question = { child: outcome, parents: [now(cause), ...surely], partners: [], instrumented: [], lagged: false };
  const family = world.family(question, { response: rest, held });
  if (!family) return undefined;
  const [line] = straightTerms(family, 1);
  const values = gather(rest, family.rows);
  const terms = plainTerms(family)
    .with(0, line)
    .map((term, at) => (held.includes(family.predictors[at]) ? term : unshrunk(term)));
  const fit = leastSquares({ terms, response: standardize(values), groups: family.groups, shrink: held.length > 0 });
  const slopes = partOf(fit, 0, line.columns.length);
  const deviation = Math.sqrt(variance(values));
  const changes = leversOf(line, world, experiment).map((lever) =>
    combined(
      slopes,
      lever.map((own) => own * deviation),
    ),
  );
  return {
    estimates: Float64Array.from(changes, ({ estimate }) => estimate),
    variances: Float64Array.from(changes, (own) => own.variance),
  };
}
