// A subject's mean holds a part of each of its rows, so rows less that mean foretell each other (Nickell, 1981). As with a
// hidden factor, a draw of the subject's level leaves no such trace.
import { cached, type Design } from "@causeflow/core";
import { sortOrder } from "@causeflow/numerics";
import { isFixedWithin } from "@causeflow/regression";

/** The rows, from the oldest on, of each level of the finest grouping that keeps a panel's subjects apart. */
export function historiesAmong(
  groupings: readonly Float64Array[],
  { series, step }: Design & { step: Float64Array },
): number[][] {
  const histories = groupings
    .filter((codes) => !series || isFixedWithin(series, codes))
    .map((codes) => {
      const rows = new Map<number, number[]>();
      for (const row of sortOrder(step)) cached(rows, codes[row], (): number[] => []).push(row);
      return [...rows.values()];
    });
  return histories.sort((a, b) => b.length - a.length)[0] ?? [];
}

/** It varies as the history's mean does, times the root of its length, and goes with the other columns' as that does. */
function slowestWave(column: Float64Array, rows: readonly number[]): number {
  const sum = rows.reduce((sum, row, at) => sum + column[row] * Math.cos((Math.PI * (at + 0.5)) / rows.length), 0);
  return sum * Math.sqrt(2 / rows.length) || 0;
}

/** Gives a column that is centred within subjects the errors that their means could have, each from the next subject. */
export function addLevelErrors(column: Float64Array, histories: readonly number[][]): void {
  const seen = histories.map((history) => history.filter((row) => !Number.isNaN(column[row])));
  const waves = seen.map((rows) => slowestWave(column, rows));
  for (const [subject, rows] of seen.entries()) {
    for (const row of rows) column[row] += waves[(subject + 1) % waves.length] / Math.sqrt(rows.length);
  }
}
