// Between a series' changes, which were analysed, and its level, which the caller has.

import type { Dataset } from "@causeflow/core";
import { sequence } from "@causeflow/core";
import { sortOrder } from "@causeflow/numerics";
import type { Level } from "./units.js";

/** The running sum, as often as the series was differenced. */
export function accumulated(changes: Float64Array, level?: Level): Float64Array {
  const sums = changes.slice();
  for (let turn = 0; turn < (level?.order ?? 0); turn++)
    for (let at = 1; at < sums.length; at++) sums[at] += sums[at - 1];
  return sums;
}

/** The rows of each subject, from the earliest on. */
function runsOf({ rows, design }: Dataset): Int32Array[] {
  const runs = new Map<number | undefined, number[]>();
  for (const row of design?.step ? sortOrder(design.step) : sequence(rows)) {
    const run = runs.get(design?.series?.[row]) ?? [];
    runs.set(design?.series?.[row], run);
    run.push(row);
  }
  return Array.from(runs.values(), (run) => new Int32Array(run));
}

/** The levels that go with other changes than those analysed. A change that is not known counts as the old one. */
export function levelsUnder(
  changes: Float64Array,
  analysed: Float64Array,
  level: Level,
  dataset: Dataset,
): Float64Array {
  const levels = level.values.slice();
  for (const run of runsOf(dataset)) {
    const shifts = accumulated(
      Float64Array.from(run, (row) => changes[row] - analysed[row] || 0),
      level,
    );
    for (const [at, row] of run.entries())
      if (shifts[at] !== 0) levels[row] = level.fromScale(level.toScale(levels[row]) + shifts[at]);
  }
  return levels;
}

/** The changes that go with other levels than those given. */
export function changesUnder(
  levels: Float64Array,
  analysed: Float64Array,
  level: Level,
  dataset: Dataset,
): Float64Array {
  const changes = analysed.slice();
  for (const run of runsOf(dataset)) {
    const known = run.filter((row) => !Number.isNaN(levels[row] + level.values[row]));
    const shifts = Float64Array.from(known, (row) => level.toScale(levels[row]) - level.toScale(level.values[row]));
    for (let turn = 0; turn < level.order; turn++)
      for (let at = shifts.length - 1; at > 0; at--) shifts[at] -= shifts[at - 1];
    for (const [at, row] of known.entries()) changes[row] += shifts[at];
  }
  return changes;
}
