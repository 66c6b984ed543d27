// What is new in each row, once the past and the calendar are taken out.
import { type ContextVariable, type Dataset, gatherRows, present, type Variable } from "@causeflow/core";
import { standardize, subtract, withPanels } from "@causeflow/numerics";
import { Fit, onObserved, zeroFilled } from "@causeflow/regression";
import type { Equation, Past } from "./past.js";

/** Forecasts of tied columns become covariates, which every test pays for: one for this many rows, and few in all. */
const ROWS_PER_FORECAST = 40;
const MAX_FORECASTS = 12;
/** To a standard deviation: far coarser than single precision, and far finer than a forecast's error. */
const FORECAST_STEPS = 64;
/** Rows without a past are left out whole if they are this few, as tests run faster on complete columns. */
const FEW_ROWS = 0.03;

/** What the past and the calendar leave of one response. */
export interface Remainder {
  equation: Equation;
  /** Whether the equation, a pattern or a component foretells any of it. */
  foretold: boolean;
  shocks: Float64Array;
  scale?: Float64Array;
}

/** A forecast of a tied column, which the search is given in place of its innovations. */
export interface Forecast extends ContextVariable {
  readonly forecasts: string;
}

export const isForecast = (member: ContextVariable): member is Forecast => "forecasts" in member;

/** The part of the response that clocks and conditions explain, given its past. */
function keptPart(past: Past, equation: Equation): Float64Array {
  const { kept, variables, rows } = past.history;
  const part = new Float64Array(rows);
  if (kept.length === 0) return part;
  const { responses, weights } = variables[equation.effect];
  const slopes = withPanels(() =>
    Fit.of(responses[equation.response], weights, past.ownBlocks(equation))
      .with(equation.terms.map(past.blockOf))
      .coefficients([{ columns: kept }]),
  );
  for (const [at, column] of kept.entries()) subtract(part, -slopes[at], zeroFilled(column));
  return part;
}

function innovationsOf(past: Past, { equation, shocks, scale }: Remainder): Float64Array {
  const kept = keptPart(past, equation);
  return shocks.map((shock, row) => kept[row] + shock / (scale ? scale[row] : 1));
}

function forecastOf(past: Past, { equation, shocks }: Remainder): Forecast {
  const { name, responses } = past.history.variables[equation.effect];
  const kept = keptPart(past, equation);
  const fitted = responses[equation.response].map((value, row) => value - shocks[row] - kept[row]);
  // Rounding errors would part equal forecasts by the very value that they forecast, and ranks would read it.
  const values = zeroFilled(onObserved(fitted, standardize)).map((value) => Math.round(value * FORECAST_STEPS));
  return { name: `the past of ${name}`, forecasts: name, role: "context", kind: "continuous", values };
}

function withoutFirstRows(dataset: Dataset, past: Past, remainders: readonly Remainder[]): Dataset {
  const lags = remainders.flatMap(({ equation }) => equation.terms.filter(({ source }) => source === equation.effect));
  const backs = [...new Set(lags.map(({ lag }) => lag))].map((lag) => past.timeline.back(lag));
  const rows = Array.from({ length: dataset.rows }, (_, row) => row);
  const whole = rows.filter((row) => backs.every((back) => back[row] >= 0));
  const kept =
    whole.length >= (1 - FEW_ROWS) * rows.length
      ? whole
      : rows.filter((row) => dataset.variables.some(({ values }) => !Number.isNaN(values[row])));
  return kept.length < rows.length ? gatherRows(dataset, kept) : dataset;
}

/**
 * The data set of innovations. A variable that nothing foretells stays as it is. So does a tied one, whose forecast
 * joins the covariates; `unaccounted` names the categorical ones for which there was no room.
 */
export function toInnovations(
  dataset: Dataset,
  past: Past,
  remainders: readonly Remainder[],
  levels?: ReadonlyMap<string, Float64Array>,
): { dataset: Dataset; unaccounted: string[] } {
  const courses = past.history.variables;
  const changed = remainders.filter(({ foretold, scale }) => foretold || scale);
  const leftOver = ({ shocks }: Remainder): number => {
    const observed = present(shocks);
    return observed.reduce((sum, shock) => sum + shock * shock, 0) / observed.length;
  };
  const isCategorical = ({ equation }: Remainder): number => Number(courses[equation.effect].kind === "categorical");
  const tied = changed
    .filter(({ equation }) => courses[equation.effect].nature === "tied")
    .sort((a, b) => isCategorical(b) - isCategorical(a) || leftOver(a) - leftOver(b));
  const forecast = tied.splice(0, Math.min(MAX_FORECASTS, Math.ceil(dataset.rows / ROWS_PER_FORECAST)));
  const variables: Variable[] = [...dataset.variables];
  for (const remainder of changed) {
    const { effect } = remainder.equation;
    if (isCategorical(remainder)) continue;
    // Where the forecast is given, a row that lacks one is left out, as it is of a column of innovations.
    const values = forecast.includes(remainder)
      ? variables[effect].values.map((value, row) => (Number.isNaN(remainder.shocks[row]) ? Number.NaN : value))
      : (levels?.get(courses[effect].name) ?? innovationsOf(past, remainder));
    variables[effect] = { ...variables[effect], values };
  }
  const context = [...(dataset.context ?? []), ...forecast.map((remainder) => forecastOf(past, remainder))];
  const spent = past.history.patterns.flatMap((pattern) => past.patterns[pattern].columns).length;
  const innovations = { ...dataset, variables, context, spentDegrees: (dataset.spentDegrees ?? 0) + spent };
  return {
    dataset: changed.length > 0 ? withoutFirstRows(innovations, past, changed) : dataset,
    unaccounted: [...new Set(tied.filter(isCategorical).map(({ equation }) => courses[equation.effect].name))],
  };
}
