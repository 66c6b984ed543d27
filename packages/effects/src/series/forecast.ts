// How much a series' leads improve its forecast, on later rows than those fitted.
import type { ForecastGain } from "@causeflow/core";

import { gather, MIN_ROWS } from "@causeflow/core";
import { mean, quantile, standardize, variance } from "@causeflow/numerics";
import { energyOf, leastSquares, sumOf } from "@causeflow/regression";
import { familyOf, plainTerms } from "../model/family.js";
import { observe } from "../model/mechanism.js";
import { hasOrder, type Readings } from "../model/readings.js";
import type { Equation } from "../model/structure.js";
import { now } from "../model/structure.js";

/** The share of the periods, the latest, that the fits do not see. */
const HELD_OUT = 0.3;

/** Each later row's error, from a fit of the earlier ones. */
function errorsOf(
  readings: Readings,
  { child, parents }: Equation,
  isLater: (row: number) => boolean,
): Float64Array | undefined {
  const values = readings.values(now(child));
  const response = values.map((value, row) => (isLater(row) ? Number.NaN : value));
  const family = familyOf(
    readings,
    { child, parents, partners: [], instrumented: [], lagged: true },
    { targeted: [] },
    { response },
  );
  if (!family) return undefined;
  const [terms, earlier] = [plainTerms(family), gather(response, family.rows)];
  const [center, deviation] = [mean(earlier), Math.sqrt(variance(earlier))];
  const fit = leastSquares({ terms, groups: family.groups, response: standardize(earlier), shrink: true });
  const [surface, intercepts, x] = [
    sumOf(terms, fit.coefficients),
    fit.intercepts(fit.coefficients),
    new Float64Array(terms.length),
  ];
  return values.map((value, row) => {
    if (!isLater(row) || observe(family, row, x).includes(Number.NaN)) return Number.NaN;
    return value - center - deviation * (surface(x) + intercepts[family.groupOf(row) ?? -1]);
  });
}

/** Undefined if no other series leads it, or there are too few rows. `readings` must hold nothing of a row's own period. */
export function forecastGain(readings: Readings, { child, parents }: Equation): ForecastGain | undefined {
  const { design, variables } = readings.dataset;
  const [times, pasts] = [design?.time ?? design?.step, parents.filter(({ lag }) => lag > 0)];
  const own = pasts.filter(({ variable }) => variable === child);
  if (!times || own.length === pasts.length || !hasOrder(variables[child])) return undefined;
  const split = quantile(times.toSorted(), 1 - HELD_OUT);
  const [led, alone] = [pasts, own].map((given) =>
    errorsOf(readings, { child, parents: given }, (row) => times[row] > split),
  );
  if (!led || !alone) return undefined;
  const [errors, otherwise] = [led, alone].map((all) => all.filter((_, row) => !Number.isNaN(led[row] + alone[row])));
  if (errors.length < MIN_ROWS || !(energyOf(otherwise) > 0)) return undefined;
  return { gain: Number((1 - energyOf(errors) / energyOf(otherwise)).toFixed(4)), rows: errors.length };
}
