// A what-if keeps a column of its kind: counts stay whole, and nothing passes a bound that the column shows.

import { extent, present, sequence } from "@causeflow/core";
import type { Random } from "@causeflow/numerics";
import { mean } from "@causeflow/numerics";
import { within } from "@causeflow/regression";

/** The share of the rows that must pile up at a column's extreme for it to be a floor or a ceiling. */
const PILE = 0.03;
/** A column between 0 and 1 that comes this near to 1 is a share. */
const NEARLY_ALL = 0.9;

function boundsOf(seen: Float64Array): [least: number, most: number] {
  const [least, most] = extent(seen);
  const isPiled = (end: number): boolean =>
    seen.filter((value) => value === end).length > Math.max(2, PILE * seen.length);
  const isShare = least >= 0 && most <= 1 && most > NEARLY_ALL;
  return [isPiled(least) ? least : least >= 0 ? 0 : -Infinity, isPiled(most) ? most : isShare ? 1 : Infinity];
}

/** Values beyond the bound come back to it, and the other changed rows give that back, so that their mean stays. */
function holdAt(bound: number, side: number, values: Float64Array, rows: Int32Array): void {
  const inside = Float64Array.from(rows, (row) => side * (values[row] - bound));
  if (!inside.some((room) => room < 0)) return;
  const factor = Math.max(0, mean(inside) / mean(inside.map((room) => Math.max(0, room))) || 0);
  for (const [at, row] of rows.entries()) values[row] = bound + side * factor * Math.max(0, inside[at]);
}

/** `after`, of the kind that `before` is. Rounding is at random, so that small changes still add up. */
export function keptInKind(before: Float64Array, after: Float64Array, random: Random): Float64Array {
  const [seen, values] = [present(before), after.slice()];
  const [least, most] = boundsOf(seen);
  const changed = sequence(after.length).filter((row) => after[row] !== before[row] && !Number.isNaN(after[row]));
  holdAt(least, 1, values, changed);
  holdAt(most, -1, values, changed);
  const isWhole = seen.every(Number.isInteger);
  for (const row of changed)
    values[row] = within(isWhole ? Math.floor(values[row] + random.unit()) : values[row], least, most);
  return values;
}
