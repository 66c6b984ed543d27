// Every test here ends in a deviate: the standard normal value that has its two-sided p-value.
import { chiSquareTail, sortOrder } from "@causeflow/numerics";

/** A search for a break leaves this share of the rows at either end. */
export const SEARCH_MARGIN = 0.1;
/** Stands for the infinite deviate of a column without noise. */
const LARGEST = 1000;
const DEVIATE_95 = 1.959964;

/** Of Student's t, by Wallace's (1959) approximation, which holds far into the tail. */
export function deviateOf(t: number, freedom: number): number {
  return Math.min(LARGEST, Math.sqrt((freedom - 0.5) * Math.log1p((t * t) / freedom))) || 0;
}

/** The standard errors on either side of a 95% interval. */
export function widthOf(freedom: number): number {
  return Math.sqrt(freedom * Math.expm1(DEVIATE_95 ** 2 / (freedom - 0.5)));
}

export function pValueOf(deviate: number): number {
  return chiSquareTail(deviate * deviate, 1);
}

/** The p-value of the largest deviate over all the places of a break (Miller and Siegmund, 1982). */
export function searchedPValueOf(deviate: number): number {
  if (deviate < 1.5) return 1;
  const density = Math.exp((-deviate * deviate) / 2) / Math.sqrt(2 * Math.PI);
  const reach = 2 * Math.log((1 - SEARCH_MARGIN) / SEARCH_MARGIN);
  return Math.min(1, density * ((deviate - 1 / deviate) * reach + 4 / deviate));
}

/** Benjamini and Hochberg's (1995) q-values, among so many `tests`. NaN marks what was not tested. */
export function qValuesOf(pValues: Float64Array, tests?: number): Float64Array {
  const order = sortOrder(pValues).filter((at) => !Number.isNaN(pValues[at]));
  const qValues = pValues.slice();
  for (let rank = order.length, least = 1; rank > 0; rank--) {
    least = Math.min(least, (pValues[order[rank - 1]] * (tests ?? order.length)) / rank);
    qValues[order[rank - 1]] = least;
  }
  return qValues;
}
