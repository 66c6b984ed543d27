// Rows that were saved or pasted more than once. Repeats that chance makes come with many rows that differ in one cell
// only, however the columns depend on each other; pasted rows come with none.
import { MIN_ROWS } from "@causeflow/core";
import { countTiedPairs, RowHashes, withPanels } from "@causeflow/numerics";
import { countDistinct, tally } from "@causeflow/read";

/** With more values than this in a column, two rows seldom agree there by chance. */
const FEW_VALUES = 10;
/** Pairs of rows that differ in one cell, for each pair that agree in all, below which repeats are beyond chance. */
const NEAR_SHARE = { usual: 0.5, strict: 0.02 };
/** Pairs for each row where all come four times. Rows that come more often may be types, and are judged strictly. */
const MAX_PASTED_PAIRS = 1.5;
/** Among few-valued columns, fewer equal pairs than this prove nothing. */
const MIN_FEW_VALUED_PAIRS = 10;

const equalPairs = (hashes: RowHashes): number => countTiedPairs(hashes.keys());

/** Undefined as soon as the rows are known to differ, which for most tables takes two columns. */
function hashesIfRepeated(columns: readonly Float64Array[], rows: Int32Array): RowHashes | undefined {
  const hashes = new RowHashes(rows);
  for (let at = 0, check = 2; at < columns.length; at++) {
    hashes.add(columns[at], at);
    if (at + 1 < Math.min(check, columns.length)) continue;
    if (equalPairs(hashes) === 0) return undefined;
    check *= 8;
  }
  return hashes;
}

/** The rows, keeping of each set of equal ones as many as `kept` says. */
function thinned(rows: Int32Array, keys: Float64Array, kept: (count: number) => number): Int32Array {
  const counts = tally(keys);
  const seen = new Map<number, number>();
  return rows.filter((_, at) => {
    seen.set(keys[at], (seen.get(keys[at]) ?? 0) + 1);
    return (seen.get(keys[at]) as number) <= kept(counts.get(keys[at]) as number);
  });
}

/** Of these rows, the first of each set that agree in every column. */
export function distinctRows(columns: readonly Float64Array[], rows: Int32Array): Int32Array {
  const keys = withPanels(() => hashesIfRepeated(columns, rows)?.keys());
  return keys ? thinned(rows, keys, () => 1) : rows;
}

function areBeyondChance(columns: readonly Float64Array[], hashes: RowHashes, isManyValued: boolean): boolean {
  const equal = equalPairs(hashes);
  if (!isManyValued && equal < MIN_FEW_VALUED_PAIRS) return false;
  let spare =
    equal * (isManyValued && equal <= MAX_PASTED_PAIRS * hashes.rows.length ? NEAR_SHARE.usual : NEAR_SHARE.strict);
  for (let at = 0; at < columns.length && spare > 0; at++) {
    hashes.add(columns[at], at, -1);
    spare -= equalPairs(hashes) - equal;
    hashes.add(columns[at], at);
  }
  return spare > 0;
}

function commonDivisor(a: number, b: number): number {
  return b === 0 ? a : commonDivisor(b, a % b);
}

function rowsLeft(columns: readonly Float64Array[], rows: Int32Array): Int32Array {
  const whole = columns.length > 1 ? hashesIfRepeated(columns, rows) : undefined;
  if (!whole) return rows;
  const keys = whole.keys();
  const counts = [...tally(keys).values()];
  if (counts.length < MIN_ROWS) return rows;
  // A whole table that was pasted again shows in its counts, however few its values.
  const times = counts.reduce(commonDivisor);
  if (times > 1)
    return rowsLeft(
      columns,
      thinned(rows, keys, (count) => count / times),
    );
  // Rows with nothing but zeros and gaps, as of customers who bought nothing, are alike for a reason.
  const manyValued = columns.filter((values) => countDistinct(values, FEW_VALUES + 1) > FEW_VALUES);
  const telling = manyValued.length > 0 ? manyValued : columns;
  const judged = rows.filter((row) => telling.some((values) => values[row]));
  const hashes = judged.length === rows.length ? whole : hashesIfRepeated(columns, judged);
  if (!hashes || !areBeyondChance(columns, hashes, manyValued.length > 0)) return rows;
  const firsts = new Set(thinned(judged, hashes.keys(), () => 1));
  const dropped = new Set(judged.filter((row) => !firsts.has(row)));
  return rows.filter((row) => !dropped.has(row));
}

/** Of these rows, those that are left once repeats beyond chance count once. */
export function withoutRepeats(columns: readonly Float64Array[], rows: Int32Array): Int32Array {
  return withPanels(() => rowsLeft(columns, rows));
}
