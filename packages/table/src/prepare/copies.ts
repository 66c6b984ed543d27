// Finds columns that rank or group the rows as another does, so that no test could tell the two apart.
import { MIN_ROWS } from "@causeflow/core";
import { ranks, sortOrder, standardize } from "@causeflow/numerics";
import { countPresent, encode, gather, rowsWhere } from "../vectors.js";
import type { KindedColumn } from "./kinds.js";

/** A rounded copy ties some rows that its original does not; a threshold or a floor ties far more, and is no copy. */
const MIN_RANK_CORRELATION = 0.999;
/** A copy may have a few cells that its original lacks. */
const MIN_SHARED = 0.95;
/** Comparisons of two rows that one column's sketch holds, in words of 32. */
const SKETCH_WORDS = 32;

export interface Copy {
  original: KindedColumn;
  copy: KindedColumn;
}

/** For fixed pairs of rows, one bit each: whether the column rises, falls or stays. Three numbers a word. */
function sketch(values: Float64Array): Int32Array {
  const rows = values.length;
  const pairs = Math.min(rows, 32 * SKETCH_WORDS);
  const bits = new Int32Array(3 * Math.ceil(pairs / 32));
  for (let pair = 0; pair < pairs; pair++) {
    const row = Math.floor((pair * rows) / pairs);
    const change = values[(row + Math.floor(0.38 * rows)) % rows] - values[row];
    if (!Number.isNaN(change)) bits[3 * (pair >> 5) + (change > 0 ? 0 : change < 0 ? 1 : 2)] |= 1 << pair;
  }
  return bits;
}

/** Rules out nearly every pair of columns at the first word, which keeps the search over all pairs cheap. */
function mayBeCopies(a: Int32Array, b: Int32Array): boolean {
  let together = 0;
  let opposed = 0;
  let alone = 0;
  for (let word = 0; word < a.length; word += 3) {
    together |= (a[word] & b[word]) | (a[word + 1] & b[word + 1]);
    opposed |= (a[word] & b[word + 1]) | (a[word + 1] & b[word]);
    if (together && opposed) return false;
    alone |= ((a[word] | a[word + 1]) & b[word + 2]) | ((b[word] | b[word + 1]) & a[word + 2]);
  }
  return (together | opposed) !== 0 || alone === 0;
}

/** Whether no two rows are in one order by `x` and in the other by `y`. */
function neverDisagree(x: Float64Array, y: Float64Array): boolean {
  let highestBefore = Number.NEGATIVE_INFINITY;
  let highest = highestBefore;
  return sortOrder(x).every((row, position, order) => {
    if (x[row] !== x[order[position - 1]]) highestBefore = highest;
    highest = Math.max(highest, y[row]);
    return y[row] >= highestBefore;
  });
}

function isMonotoneCopy(original: Float64Array, copy: Float64Array): boolean {
  const shared = rowsWhere(copy.length, (row) => !Number.isNaN(original[row] + copy[row]));
  if (shared.length < Math.max(MIN_ROWS, MIN_SHARED * countPresent(copy))) return false;
  const [x, y] = [original, copy].map((values) => standardize(ranks(gather(values, shared))));
  const correlation = x.reduce((sum, value, row) => sum + value * y[row], 0) / shared.length;
  return (
    Math.abs(correlation) >= MIN_RANK_CORRELATION && neverDisagree(x, correlation > 0 ? y : y.map((rank) => -rank))
  );
}

function continuousCopies(columns: KindedColumn[]): Copy[] {
  const originals: KindedColumn[] = [];
  const sketches: Int32Array[] = [];
  const copies: Copy[] = [];
  const fullestFirst = columns
    .map((column) => ({ column, count: countPresent(column.values) }))
    .sort((a, b) => b.count - a.count);
  for (const { column } of fullestFirst) {
    const bits = sketch(column.values);
    const original = originals.find(
      (other, index) => mayBeCopies(sketches[index], bits) && isMonotoneCopy(other.values, column.values),
    );
    if (original) copies.push({ original, copy: column });
    else {
      originals.push(column);
      sketches.push(bits);
    }
  }
  return copies;
}

function categoricalCopies(columns: KindedColumn[]): Copy[] {
  const originals = new Map<string, KindedColumn>();
  return columns.flatMap((copy) => {
    // Pooling leaves fewer than 255 levels, so a byte holds a code, and 0 a missing cell.
    const grouping = Buffer.from(new Uint8Array(encode(copy.values).map((code) => code + 1))).toString("latin1");
    const original = originals.get(grouping);
    if (!original) originals.set(grouping, copy);
    return original ? [{ original, copy }] : [];
  });
}

/** Of columns in name order that are copies, the original is the one with most cells, or else the first. */
export function findCopies(columns: readonly KindedColumn[]): Copy[] {
  return [
    ...continuousCopies(columns.filter(({ kind }) => kind === "continuous")),
    ...categoricalCopies(columns.filter(({ kind }) => kind === "categorical")),
  ];
}
