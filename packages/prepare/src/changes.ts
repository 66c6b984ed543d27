// Turns levels into changes from the row before.

import type { NoticeCode } from "@causeflow/core";
import { extent, type Notice, noticeAbout } from "@causeflow/core";
import { allPresent, namesOf } from "@causeflow/read";
import type { KindedColumn } from "./frame.js";
import { type Frame, filterRows } from "./frame.js";
import type { ColumnTransform } from "./options.js";
import { orderOf } from "./transforms.js";

/** Changes are rounded this finely, so that equal ones stay tied in any units. */
const RESOLUTION = 1e-12;

const WORDING: Partial<Record<ColumnTransform, string>> = {
  returns: "log returns",
  differences: "differences",
  "second-differences": "differences of differences",
  "return-differences": "differences of log returns",
  "growth-differences": "differences of growth rates",
};

function rounded(value: number, step: number): number {
  return Math.round(value / step) * step + 0;
}

export function isPositive(values: Float64Array): boolean {
  return allPresent(values, (value) => value > 0);
}

function changesOf({ values, held }: KindedColumn, kind: ColumnTransform, steps: Float64Array): Float64Array {
  // A held value changes from the last row of the period before.
  const before = new Int32Array(values.length).fill(-1);
  for (let row = 1; row < values.length; row++) {
    if (steps[row] - steps[row - 1] === 1)
      before[row] = held && values[row] === values[row - 1] ? before[row - 1] : row - 1;
  }
  const change = (levels: Float64Array, step: number, of: (now: number, before: number) => number): Float64Array => {
    const changes = new Float64Array(levels.length).fill(Number.NaN);
    for (let row = 1; row < levels.length; row++) {
      const value = of(levels[row], levels[before[row]] ?? Number.NaN);
      if (Number.isFinite(value)) changes[row] = rounded(value, step);
    }
    return changes;
  };
  const differences = (levels: Float64Array): Float64Array => {
    const largest = Math.max(Number.MIN_VALUE, ...extent(levels).map(Math.abs));
    return change(levels, 10 ** Math.ceil(Math.log10(largest)) * RESOLUTION, (now, before) => now - before);
  };
  const first =
    kind === "differences" || kind === "second-differences"
      ? differences(values)
      : change(values, RESOLUTION, (now, before) =>
          kind === "growth-differences" ? now / before - 1 : Math.log(now / before),
        );
  return orderOf(kind) === 2 ? differences(first) : first;
}

/**
 * Changes the columns of a frame in series order as `kinds` says, and drops the rows that have too short a past. A
 * change across a gap or a missing cell is missing: it would span more time than the others.
 */
export function toChanges(frame: Frame, kinds: ReadonlyMap<string, ColumnTransform>, notices: Notice[]): Frame {
  const { steps } = frame;
  if (kinds.size === 0 || !steps) return frame;
  for (const [kind, wording] of Object.entries(WORDING)) {
    const names = namesOf(frame.columns).filter((name) => kinds.get(name) === kind);
    notices.push(
      ...noticeAbout(kind as NoticeCode, `Levels were turned into ${wording} (--transform none keeps them)`, names),
    );
  }
  const columns = frame.columns.map((column) => {
    const kind = kinds.get(column.name);
    if (!kind) return column;
    return {
      ...column,
      values: changesOf(column, kind, steps),
      applied: column.applied ? `${column.applied}-${kind}` : kind,
    };
  });
  const order = [...kinds.values()].some((kind) => orderOf(kind) === 2) ? 2 : 1;
  return filterRows(
    { ...frame, columns },
    (row) => steps[row] - steps[row - order] === order && steps[row] - steps[row - 1] === 1,
  );
}
