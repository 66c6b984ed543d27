// A variable's fitted mechanism, which can say what a row would have held under other parents.

import { dot, mean, type Random } from "@causeflow/numerics";
import type { Solution } from "@causeflow/regression";
import { partOf, productOf, samplerOf, startsOf, sumOf, type Term, termOf } from "@causeflow/regression";
import { curvesAmong, type Family } from "./family.js";
import type { Remark } from "./remark.js";

/** A curve gets a column for every so many rows, within these bounds. Shrinking decides how much of each is used. */
const CURVE_COLUMNS = { rowsEach: 8, least: 3, most: 12, inAll: 120 };
/** Pairs grow as the square of the parents, so only families this small get a product for each. */
const MAX_INTERACTING = 6;

/** A mechanism under one set of coefficients. `x` holds the parents' values; all else is as the row has it. */
export interface Law {
  /** The value that the row would have had, with its own noise. */
  counterfactual(row: number, x: Float64Array): number;
  /** Its mean, for a variable whose noise only picks a level. */
  expected?(row: number, x: Float64Array): number;
  /** The mean with all else at its average, and the mean distance from it. */
  location(x: Float64Array): number;
  scale(x: Float64Array): number;
}

export interface FittedMechanism {
  family: Family;
  remarks?: Remark[];
  /** The best coefficients, or with `random` a draw from their posterior. */
  law(random?: Random): Law;
}

/** Writes the row's own values of the first predictors. */
export function observe({ predictors }: Family, row: number, x: Float64Array): Float64Array {
  for (let at = 0; at < x.length; at++) x[at] = predictors[at].values[row];
  return x;
}

/** `work` on the row's own values of the first `count` predictors, done once for each row that is asked about. */
export function byRow(
  family: Family,
  count: number,
  work: (x: Float64Array, row: number) => number,
): (row: number) => number {
  const [x, known] = [new Float64Array(count), new Float64Array(family.response.length).fill(Number.NaN)];
  return (row) => {
    if (Number.isNaN(known[row])) known[row] = work(observe(family, row, x), row);
    return known[row];
  };
}

export interface Model {
  /** The parents' terms come first. */
  terms: Term[];
  /** How many those are. */
  moving: number;
}

/** A curve of each predictor, and products of pairs of parents. */
export function locationModel({ predictors, parents, rows }: Family): Model {
  const { rowsEach, least, most, inAll } = CURVE_COLUMNS;
  const affordable = Math.floor(Math.min(rows.length / rowsEach, inAll) / curvesAmong(predictors));
  const terms = predictors.map((own, input) => termOf(own, input, rows, Math.max(least, Math.min(most, affordable))));
  const ordered = terms.slice(0, parents).filter((_, at) => predictors[at].shape !== "levels");
  const interacting = ordered.length <= MAX_INTERACTING && rows.length >= rowsEach * ordered.length ** 2;
  const products = interacting
    ? ordered.flatMap((second, at) => ordered.slice(0, at).map((first) => productOf(first, second)))
    : [];
  return { terms: terms.toSpliced(parents, 0, ...products), moving: parents + products.length };
}

/** A fitted function of the parents, with all else as a row has it or, without a row, at its average. */
export type Prediction = (x: Float64Array, row?: number) => number;

/** A regression's best prediction, or with `random` one whose parents' terms are drawn from their posterior. */
export function predictions({ terms, moving }: Model, fit: Solution, family: Family): (random?: Random) => Prediction {
  const { groups, groupOf, predictors } = family;
  const width = startsOf(terms)[moving];
  const draw = samplerOf(partOf(fit, 0, width));
  const held = byRow(family, predictors.length, sumOf(terms.slice(moving), fit.coefficients.subarray(width)));
  const heldMean = terms
    .slice(moving)
    .flatMap(({ columns }) => columns)
    .reduce((sum, column, at) => sum + fit.coefficients[width + at] * mean(column), 0);
  const shares = new Float64Array(groups.count);
  for (const code of groups.codes) shares[code] += 1 / groups.codes.length;
  const [own, interceptsOf] = [terms.slice(0, moving), fit.intercepts];
  return (random) => {
    const coefficients = fit.coefficients.slice();
    if (random) coefficients.set(draw(random));
    // The data cannot say how a curve goes on beyond them, so the draws differ in that too.
    const [surface, intercepts] = [sumOf(own, coefficients, random?.gaussian()), interceptsOf(coefficients)];
    const average = dot(shares, intercepts);
    return (x, row) => {
      if (row === undefined) return surface(x) + average + heldMean;
      const group = groupOf(row);
      return surface(x) + held(row) + (group === undefined ? average : intercepts[group]);
    };
  };
}
