// If x -> y is linear, what the line leaves of y is unrelated to any function of x. In a loop, or under a hidden cause,
// that fails both ways (Hyvärinen and Smith, 2013; FASK, Sanchez-Romero et al., 2019).

import { MIN_ROWS } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import { dot, mean, standardize, subtract, variance } from "@causeflow/numerics";
import type { Entry, Measures } from "@causeflow/stage";
import { clarityOf, sampledRows, standardOn } from "./dependence.js";

const skewOf = (column: Float64Array): number => mean(column.map((value) => value * value * value));

function asCause(cause: Float64Array, effect: Float64Array): Measures {
  const rows = cause.length;
  const slope = dot(cause, effect) / rows;
  const noise = effect.slice();
  subtract(noise, slope, cause);
  // Signs are taken from the data, so that turning a column upside down changes nothing.
  const skew = skewOf(cause);
  const lean = Math.tanh(5 * (skew + Math.sign(slope) * skewOf(effect)));
  const along = (bend: (value: number) => number): [size: number, clarity: number] => {
    const bent = standardize(cause.map(bend));
    subtract(bent, dot(bent, cause) / rows, cause);
    const products = bent.map((value, row) => value * noise[row]);
    const moment = Math.sign(slope) * mean(products);
    return [
      Math.asinh((20 * moment) / Math.sqrt(variance(bent)) || 0),
      clarityOf(moment * Math.sqrt(rows / variance(products)) || 0),
    ];
  };
  const [coskew, coskewClarity] = along(Math.abs).map((value) => lean * value);
  const [cotails, cotailsClarity] = along((value) => value / Math.sqrt(1 + value * value));
  const side = Math.sign(lean);
  let [xx, xy, yy] = [0, 0, 0];
  for (let row = 0; row < rows; row++) {
    if (side * cause[row] <= 0) continue;
    xx += cause[row] * cause[row];
    xy += cause[row] * effect[row];
    yy += effect[row] * effect[row];
  }
  const inLongTail = Math.asinh(20 * Math.sign(slope) * (xy / Math.sqrt(xx * yy) - slope) || 0);
  return { skew: Math.asinh(2 * lean * skew), coskew, coskewClarity, cotails, cotailsClarity, inLongTail };
}

export function compareSkews(models: ModelColumns, ends: readonly [number, number]): Entry {
  if (ends.some((end) => models.traitsOf(end).categorical)) return {};
  const rows = sampledRows(ends.map((end) => models.features.dataset.variables[end].values));
  if (rows.length < MIN_ROWS) return {};
  const [first, second] = ends.map((end) => standardOn(models.responseOf(end, "own").values, rows));
  return { forward: asCause(first, second), backward: asCause(second, first) };
}
