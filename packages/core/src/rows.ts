import { LRUCache } from "lru-cache";
import type { Dataset } from "./dataset.js";

/** Of all remembered row sets together. */
const CACHED_ROWS = 2 ** 21;

/** The rows that a test or a fit may use; `picked` lists them in order, unless they are all. */
export interface RowSet {
  count: number;
  picked?: Int32Array;
}

/** Knows which variables have missing cells, and which rows a set of variables leaves. */
export class CompleteRows {
  private readonly gapped: (boolean | undefined)[] = [];
  private readonly twins: number[] = [];
  private readonly bySumOfGaps = new Map<number, number>();
  private readonly coverings = new Map<number, boolean>();
  private readonly sets = new LRUCache<string, RowSet>({
    maxSize: CACHED_ROWS,
    sizeCalculation: () => 1 + this.dataset.rows,
    memoMethod: (columns) => this.completeIn(columns.split(",").map(Number)),
  });

  constructor(private readonly dataset: Dataset) {}

  hasGaps(variable: number): boolean {
    this.gapped[variable] ??= this.dataset.variables[variable].values.includes(Number.NaN);
    return this.gapped[variable];
  }

  /** As few of the variables as leave the same complete rows, where some histories lie within others. */
  limiting(variables: readonly number[]): number[] {
    const gapped = this.gappedAmong(variables);
    const covers = (a: number, b: number): boolean => this.covers(this.twinOf(a), this.twinOf(b));
    return gapped.filter((a) => !gapped.some((b) => b !== a && covers(a, b) && (b < a || !covers(b, a))));
  }

  private gappedAmong(variables: readonly number[]): number[] {
    const gapped = variables.filter((variable) => this.hasGaps(variable));
    return gapped.length > 1 ? [...new Set(gapped)].sort((a, b) => a - b) : gapped;
  }

  /** Whether `wide` is observed wherever `narrow` is. */
  private covers(wide: number, narrow: number): boolean {
    const key = wide * this.dataset.variables.length + narrow;
    if (!this.coverings.has(key)) {
      const [outer, inner] = [wide, narrow].map((variable) => this.dataset.variables[variable].values);
      let row = 0;
      while (row < outer.length && (!Number.isNaN(outer[row]) || Number.isNaN(inner[row]))) row++;
      this.coverings.set(key, row === outer.length);
    }
    return this.coverings.get(key) === true;
  }

  of(variables: readonly number[]): RowSet {
    const gapped = this.gappedAmong(variables);
    if (gapped.length === 0) return { count: this.dataset.rows };
    return this.sets.memo(this.gappedAmong(gapped.map((variable) => this.twinOf(variable))).join());
  }

  /** The first variable that was seen to have just these gaps, as series that start together do. */
  private twinOf(variable: number): number {
    if (this.twins[variable] === undefined) {
      const { values } = this.dataset.variables[variable];
      let sum = 0;
      for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) sum += Math.sqrt(row + 1);
      const alike = this.bySumOfGaps.get(sum) ?? variable;
      this.twins[variable] = this.covers(alike, variable) && this.covers(variable, alike) ? alike : variable;
      this.bySumOfGaps.set(sum, alike);
    }
    return this.twins[variable];
  }

  private completeIn(columns: readonly number[]): RowSet {
    const { variables, rows } = this.dataset;
    const picked = columns.reduce((left, variable) => keepPresent(left, variables[variable].values), sequence(rows));
    return { count: picked.length, picked };
  }
}

/** Moves to the front those of the `rows` in which the column has a cell, and returns them. `at` gives each row's cell, or -1. */
export function keepPresent(rows: Int32Array, column: Float32Array | Float64Array, at?: Int32Array): Int32Array {
  let count = 0;
  for (let place = 0; place < rows.length; place++) {
    const source = at ? at[rows[place]] : rows[place];
    if (source >= 0 && !Number.isNaN(column[source])) rows[count++] = rows[place];
  }
  return rows.subarray(0, count);
}

/** Those of the `rows` that have a value in every column. */
export function rowsWithAll(columns: readonly Float64Array[], rows: Int32Array): Int32Array {
  const gapped = columns.filter((values) => values.includes(Number.NaN));
  return gapped.length > 0
    ? gapped.reduce<Int32Array>((left, values) => keepPresent(left, values), rows.slice())
    : rows;
}

export function pickRows(values: Float64Array, { picked }: RowSet): Float64Array {
  return picked ? gather(values, picked) : values;
}

/** The reverse of `pickRows`, with zeros in the other rows. */
export function spreadOut(column: Float32Array, { picked }: RowSet, rows: number): Float32Array {
  if (!picked) return column;
  const result = new Float32Array(rows);
  for (let at = 0; at < picked.length; at++) result[picked[at]] = column[at];
  return result;
}

/** The values at these rows, in their order. */
export function gather(
  values: Float64Array,
  places: ArrayLike<number>,
  gathered: Float64Array = new Float64Array(places.length),
): Float64Array {
  const rows = places instanceof Int32Array ? places : new Int32Array(places);
  for (let row = 0; row < rows.length; row++) gathered[row] = values[rows[row]];
  return gathered;
}

/** The cells that are not missing. */
export function present(values: Float64Array): Float64Array {
  const kept = values.slice();
  return kept.subarray(0, closeUp(kept));
}

/** Moves the cells that are not missing to the front, and counts them. */
function closeUp(values: Float64Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) values[count++] = values[row];
  return count;
}

/** 0, 1, 2... */
export function sequence(length: number): Int32Array {
  const rows = new Int32Array(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  return rows;
}

/** The positions of no more than `most` of so many rows, evenly spread. */
export function spreadRows(rows: number, most: number): Int32Array {
  const places = new Int32Array(Math.min(rows, most));
  for (let at = 0; at < places.length; at++) places[at] = ((at + 0.5) * rows) / places.length;
  return places;
}

/** No more than `most` of these rows. */
export function evenlySpread(rows: Int32Array, most: number): Int32Array {
  if (rows.length <= most) return rows;
  const some = spreadRows(rows.length, most);
  for (let at = 0; at < most; at++) some[at] = rows[some[at]];
  return some;
}
