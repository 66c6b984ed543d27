// If x -> y is linear, what the line leaves of y is unrelated to any function of x. In a loop, or under a hidden cause,
// that fails both ways (Hyvärinen and Smith, 2013; FASK, Sanchez-Romero et al., 2019).

import { MIN_ROWS } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import { dot, mean } from "@causeflow/numerics";
import type { Entry, Measures } from "@causeflow/stage";
import { clarityOf, sampledRows, standardOn } from "./dependence.js";

function skewOf(column: Float64Array): number {
  let cubes = 0;
  for (let row = 0; row < column.length; row++) cubes += column[row] * column[row] * column[row];
  return cubes / column.length;
}

/** How the noise goes with what a function of the cause has beyond a line: in correlations, and in standard errors. */
function along(bent: Float64Array, cause: Float64Array, effect: Float64Array, slope: number): number[] {
  const rows = cause.length;
  const [centre, line] = [mean(bent), dot(bent, cause) / rows];
  let [energy, sum, squares] = [0, 0, 0];
  for (let row = 0; row < rows; row++) {
    const beyond = bent[row] - centre - line * cause[row];
    const product = beyond * (effect[row] - slope * cause[row]);
    energy += beyond * beyond;
    sum += product;
    squares += product * product;
  }
  const moment = Math.sign(slope) * sum;
  return [
    Math.asinh((20 * moment) / Math.sqrt(rows * energy) || 0),
    clarityOf(moment / Math.sqrt(squares - (sum * sum) / rows) || 0),
  ];
}

function asCause(cause: Float64Array, effect: Float64Array): Measures {
  const rows = cause.length;
  const slope = dot(cause, effect) / rows;
  // Signs are taken from the data, so that turning a column upside down changes nothing.
  const skew = skewOf(cause);
  const lean = Math.tanh(5 * (skew + Math.sign(slope) * skewOf(effect)));
  const bent = new Float64Array(rows);
  for (let row = 0; row < rows; row++) bent[row] = Math.abs(cause[row]);
  const [coskew, coskewClarity] = along(bent, cause, effect, slope).map((value) => lean * value);
  for (let row = 0; row < rows; row++) bent[row] = cause[row] / Math.sqrt(1 + cause[row] * cause[row]);
  const [cotails, cotailsClarity] = along(bent, cause, effect, slope);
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
