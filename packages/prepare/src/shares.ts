// Shares of a whole offset each other, whatever their amounts do. They lack only the size of the whole: multiplied by a
// draw of it, they are distributed as the amounts are. The amounts are taken to be log-normal, and EM finds their spreads.

import { extent, sum } from "@causeflow/core";
import { mean, subtract, variance } from "@causeflow/numerics";
import { type Column, countDistinct, MAX_PANEL } from "@causeflow/read";
import { rowTotals } from "./counts.js";
import { rowRandoms } from "./depth-draw.js";

/** Fewer parts say too little of the whole. */
const MIN_PARTS = 5;
/** Of the variance that the total of unrelated columns would have, the most that rounding or counting may leave. */
const CLOSED_SHARE = 0.05;
const ROUNDS = 30;
const LEAST_VARIANCE = 1e-6;
/** Shares are told apart to this many parts of the whole. */
const RESOLUTION = 1e6;

/** Whether the columns are parts with the same total in every row. The indicators of a category are none. */
export function areShares(columns: readonly Column[]): boolean {
  if (columns.length < MIN_PARTS || columns.length > MAX_PANEL) return false;
  if (columns.some(({ values }) => extent(values)[0] < 0)) return false;
  const spreads = columns.map(({ values }) => variance(values)).sort((a, b) => a - b);
  // Without the largest, or one dominant part and its complement would pass for a whole.
  const unrelated = sum(spreads.slice(0, -2));
  return (
    variance(rowTotals(columns)) < CLOSED_SHARE * unrelated && columns.some(({ values }) => countDistinct(values) > 2)
  );
}

/** A draw of each row's whole, relative to a typical one. */
export function drawWholes(columns: readonly Column[]): Float64Array {
  const totals = rowTotals(columns);
  const parts = columns.map(({ values }) => values).filter((values) => variance(values) > 0);
  const logs = parts.map((values) => {
    // A zero is half of the least that was seen.
    const floor = extent(values.filter((value) => value > 0))[0] / 2;
    const own = values.map((value) => Math.log(value || floor));
    const centre = mean(own);
    return own.map((log) => log - centre);
  });
  let precisions = logs.map(() => 1);
  let [shifts, doubt] = [new Float64Array(totals.length), 0];
  for (let round = 0; round < ROUNDS; round++) {
    doubt = Math.fround(1 / sum(precisions));
    shifts = new Float64Array(totals.length);
    for (const [at, own] of logs.entries()) subtract(shifts, doubt * precisions[at], own);
    precisions = logs.map((own) =>
      Math.fround(1 / (variance(own.map((log, row) => log + shifts[row])) + doubt + LEAST_VARIANCE)),
    );
  }
  const randoms = rowRandoms(
    parts.map((values) => values.map((value, row) => Math.round((RESOLUTION * value) / totals[row]))),
  );
  return shifts.map((shift, row) => Math.exp(Math.fround(shift) + Math.sqrt(doubt) * randoms[row].gaussian()));
}
