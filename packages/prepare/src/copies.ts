// Finds columns that rank or group the rows as another does, so that no test could tell the two apart.
import { censusOf, gather, MIN_ROWS } from "@causeflow/core";
import { dot, ranks, standardize } from "@causeflow/numerics";
import { countDistinct, countPresent, orderMissingLast, rowsWhere } from "@causeflow/read";
import type { KindedColumn } from "./frame.js";
import { couldNameRows, hasQuantityName } from "./identifiers.js";

/** A rounded copy ties some rows that its original does not; a threshold or a floor ties far more, and is no copy. */
const MIN_RANK_CORRELATION = 0.999;
/** A copy may have a few cells that its original lacks. */
const MIN_SHARED = 0.95;
/** Comparisons of two rows that one column's sketch holds, in words of 32. */
const SKETCH_WORDS = 32;
/** How far a copy's lone moves may, by chance, get ahead of those that it shares with its original. */
const MAX_LONE_MOVES = 4;

interface Candidate {
  column: KindedColumn;
  /** Of cells that are not missing. */
  count: number;
  sketch: Int32Array;
  /** Of the rows by value, once it has been needed. */
  order: Int32Array | undefined;
}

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

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * 1 if two columns move together in their sketches, -1 if oppositely, and otherwise 0. Nearly every pair is ruled
 * out at the first word, which keeps the search over all pairs cheap.
 */
function direction(a: Int32Array, b: Int32Array): number {
  let together = 0;
  let opposed = 0;
  let balance = 0;
  for (let word = 0; word < a.length; word += 3) {
    together |= (a[word] & b[word]) | (a[word + 1] & b[word + 1]);
    opposed |= (a[word] & b[word + 1]) | (a[word + 1] & b[word]);
    if (together && opposed) return 0;
    const movesA = a[word] | a[word + 1];
    const movesB = b[word] | b[word + 1];
    // Rounding stills a copy now and then; columns that are mostly zeros nearly always move alone.
    balance += countBits(movesA & movesB) - countBits((movesA & b[word + 2]) | (movesB & a[word + 2]));
    if (balance < -MAX_LONE_MOVES) return 0;
  }
  return balance < 0 ? 0 : opposed ? -1 : 1;
}

/** Whether no two rows are in one order by `x` and in the other by `sign * y`. `order` sorts `x`. */
function neverDisagree(x: Float64Array, order: Int32Array, y: Float64Array, sign: number): boolean {
  let highestBefore = Number.NEGATIVE_INFINITY;
  let highest = highestBefore;
  for (let position = 0; position < order.length && !Number.isNaN(x[order[position]]); position++) {
    if (position > 0 && x[order[position]] !== x[order[position - 1]]) highestBefore = highest;
    const value = sign * y[order[position]];
    if (value < highestBefore) return false;
    if (value > highest) highest = value;
  }
  return true;
}

function ranksAgree(original: Float64Array, copy: Float64Array): boolean {
  const shared = rowsWhere(copy.length, (row) => !Number.isNaN(original[row] + copy[row]));
  const [x, y] = [original, copy].map((values) => standardize(ranks(gather(values, shared))));
  return Math.abs(dot(x, y)) / shared.length >= MIN_RANK_CORRELATION;
}

function covers(original: Float64Array, copy: Candidate): boolean {
  let spare = Math.min(copy.count - MIN_ROWS, (1 - MIN_SHARED) * copy.count);
  const { values } = copy.column;
  for (let row = 0; row < values.length && spare >= 0; row++) {
    if (Number.isNaN(original[row]) && !Number.isNaN(values[row])) spare--;
  }
  return spare >= 0;
}

/** The checks run from the cheapest to the dearest. */
function isCopy(original: Candidate, copy: Candidate): boolean {
  const sign = direction(original.sketch, copy.sketch);
  if (sign === 0) return false;
  const [x, y] = [original.column.values, copy.column.values];
  original.order ??= orderMissingLast(x);
  return neverDisagree(x, original.order, y, sign) && covers(x, copy) && ranksAgree(x, y);
}

/** The finer of two copies says more, unless it may be a record number that was given out in the other's order. */
function worthOf({ name, values }: KindedColumn): number {
  return couldNameRows(values) && !hasQuantityName(name) ? 0 : countDistinct(values);
}

function continuousCopies(columns: KindedColumn[]): Copy[] {
  const originals: Candidate[] = [];
  const groups = new Map<Candidate, Candidate[]>();
  const fullestFirst = columns
    .map((column) => ({ column, count: countPresent(column.values), sketch: sketch(column.values), order: undefined }))
    .sort((a, b) => b.count - a.count);
  for (const candidate of fullestFirst) {
    const original = originals.find((other) => isCopy(other, candidate));
    if (original) groups.set(original, [...(groups.get(original) ?? [original]), candidate]);
    else originals.push(candidate);
  }
  return [...groups.values()].flatMap((group) => {
    const [original, ...others] = group
      .map(({ column, count }) => ({ column, count, worth: worthOf(column) }))
      .sort((a, b) => Number(a.worth === 0) - Number(b.worth === 0) || b.count - a.count || b.worth - a.worth);
    return others.map(({ column }) => ({ original: original.column, copy: column }));
  });
}

function categoricalCopies(columns: KindedColumn[]): Copy[] {
  const originals = new Map<string, KindedColumn>();
  return columns.flatMap((copy) => {
    // Pooling leaves fewer than 127 levels, so an ASCII character holds a code, and any other byte is a missing cell.
    const grouping = new TextDecoder().decode(new Uint8Array(censusOf(copy.values).codes));
    const original = originals.get(grouping);
    if (!original) originals.set(grouping, copy);
    return original ? [{ original, copy }] : [];
  });
}

/** Of columns that are copies, the original is the one with most cells, then the most telling, and else the first. */
export function findCopies(columns: readonly KindedColumn[]): Copy[] {
  return [
    ...continuousCopies(columns.filter(({ kind }) => kind === "continuous")),
    ...categoricalCopies(columns.filter(({ kind }) => kind === "categorical")),
  ];
}
