// Between the numbers in the caller's table and those that were analysed.

import { quantile } from "@causeflow/numerics";
import type { Convert } from "./model/push.js";

/** Relative: the most by which two ways of computing one transform differ. */
const ROUNDING = 1e-9;

/** A series' level, of which the analysis has the changes on some scale. */
export interface Level {
  values: Float64Array;
  /** How many times it was differenced. */
  order: number;
  toScale(level: number): number;
  fromScale(scaled: number): number;
}

const PLAIN = { toScale: Number, fromScale: Number };
const NATURAL_LOG = { toScale: Math.log, fromScale: Math.exp };
/** Growth rates are taken as log returns, which they are to the first order. */
const CHANGES = new Map<unknown, Omit<Level, "values">>([
  ["differences", { order: 1, ...PLAIN }],
  ["second-differences", { order: 2, ...PLAIN }],
  ["returns", { order: 1, ...NATURAL_LOG }],
  ["return-differences", { order: 2, ...NATURAL_LOG }],
  ["growth-differences", { order: 2, ...NATURAL_LOG }],
]);

export interface Units {
  /** The variable in the units that questions and answers use. */
  own: Float64Array;
  toAnalysed: Convert;
  toOwn: Convert;
  /** False where the transform cannot be undone row by row, as for returns: `own` is then what was analysed. */
  asGiven: boolean;
  /** For a series that was analysed as its changes. */
  level?: Level;
}

/** One variable, row by row, before and after its transform. Without one it has no `given`. */
export interface Transformed {
  given?: Float64Array;
  analysed: Float64Array;
  transform: unknown;
}

/** The transforms that first scale a count by its row's depth. */
const BY_DEPTH: readonly unknown[] = ["cpm", "amounts", "log-cpm", "log-counts"];

const same: Convert = (value) => value;

function reproduces(convert: Convert, given: Float64Array, analysed: Float64Array): boolean {
  return analysed.every(
    (value, row) => Number.isNaN(value) || Math.abs(convert(given[row], row) - value) <= ROUNDING * Math.abs(value),
  );
}

/** What each row's counts were multiplied by. A row with no count to show it takes the median. */
function depthFactors(columns: readonly Transformed[]): Float64Array {
  const factors = new Float64Array(columns[0].analysed.length).fill(Number.NaN);
  for (const { given, analysed, transform } of columns) {
    for (let row = 0; given && BY_DEPTH.includes(transform) && row < factors.length; row++) {
      if (given[row] > 0)
        factors[row] ||= (`${transform}`.startsWith("log") ? 2 ** analysed[row] - 1 : analysed[row]) / given[row];
    }
  }
  const median = quantile(factors.filter((factor) => factor > 0).sort(), 0.5);
  return factors.map((factor) => factor || median);
}

/** A logarithm may have had 1 added or not, and may have been differenced since, so each way back is checked. */
export function unitsOf(columns: readonly Transformed[]): Units[] {
  const factors = depthFactors(columns);
  const logarithm = (offset: number, factorOf: (row: number) => number): [Convert, Convert] => [
    (value, row) => Math.log2(value * factorOf(row) + offset),
    (value, row) => Math.max(0, 2 ** value - offset) / factorOf(row),
  ];
  const conversions: [toAnalysed: Convert, toOwn: Convert][] = [
    logarithm(0, () => 1),
    logarithm(1, (row) => factors[row]),
    logarithm(1, () => 1),
    [(value, row) => value * factors[row], (value, row) => value / factors[row]],
  ];
  return columns.map(({ given, analysed, transform }) => {
    const change = CHANGES.get(transform);
    if (change && given)
      return { own: analysed, toAnalysed: same, toOwn: same, asGiven: false, level: { ...change, values: given } };
    const found = Boolean(transform) && given && conversions.find(([convert]) => reproduces(convert, given, analysed));
    if (!found || !given) return { own: analysed, toAnalysed: same, toOwn: same, asGiven: !transform };
    const own = given.map((value, row) => (Number.isNaN(analysed[row]) ? Number.NaN : value));
    return { own, toAnalysed: found[0], toOwn: found[1], asGiven: true };
  });
}
