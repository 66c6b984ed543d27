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
  private readonly coverings = new Map<number, boolean>();
  private readonly sets = new LRUCache<string, RowSet>({
    maxSize: CACHED_ROWS,
    sizeCalculation: () => 1 + this.dataset.rows,
  });

  constructor(private readonly dataset: Dataset) {}

  hasGaps(variable: number): boolean {
    this.gapped[variable] ??= this.dataset.variables[variable].values.includes(Number.NaN);
    return this.gapped[variable];
  }

  /** As few of the variables as leave the same complete rows, where some histories lie within others. */
  limiting(variables: readonly number[]): number[] {
    const gapped = this.gappedAmong(variables);
    return gapped.filter((a) => !gapped.some((b) => b !== a && this.covers(a, b) && (b < a || !this.covers(b, a))));
  }

  private gappedAmong(variables: readonly number[]): number[] {
    const gapped = variables.filter((variable) => this.hasGaps(variable));
    return gapped.length > 1 ? [...new Set(gapped)].sort((a, b) => a - b) : gapped;
  }

  /** Whether `wide` is observed wherever `narrow` is. */
  private covers(wide: number, narrow: number): boolean {
    const key = wide * this.dataset.variables.length + narrow;
    const [outer, inner] = [wide, narrow].map((variable) => this.dataset.variables[variable].values);
    const covers =
      this.coverings.get(key) ?? outer.every((value, row) => !Number.isNaN(value) || Number.isNaN(inner[row]));
    this.coverings.set(key, covers);
    return covers;
  }

  of(variables: readonly number[]): RowSet {
    const columns = this.gappedAmong(variables);
    if (columns.length === 0) return { count: this.dataset.rows };
    const rows = this.sets.get(`${columns}`) ?? this.completeIn(columns);
    this.sets.set(`${columns}`, rows);
    return rows;
  }

  private completeIn(columns: readonly number[]): RowSet {
    const picked = new Int32Array(this.dataset.rows);
    let count = picked.length;
    for (let row = 0; row < count; row++) picked[row] = row;
    for (const variable of columns) {
      const { values } = this.dataset.variables[variable];
      const before = count;
      count = 0;
      for (let at = 0; at < before; at++) if (!Number.isNaN(values[picked[at]])) picked[count++] = picked[at];
    }
    return { count, picked: picked.subarray(0, count) };
  }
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
export function gather(values: Float64Array, rows: ArrayLike<number>): Float64Array {
  const gathered = new Float64Array(rows.length);
  for (let row = 0; row < rows.length; row++) gathered[row] = values[rows[row]];
  return gathered;
}

/** The cells that are not missing. */
export function present(values: Float64Array): Float64Array {
  const kept = new Float64Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) kept[count++] = values[row];
  return kept.subarray(0, count);
}

/** The positions of no more than `most` of so many rows, evenly spread. */
export function spreadRows(rows: number, most: number): Int32Array {
  const length = Math.min(rows, most);
  return Int32Array.from({ length }, (_, at) => Math.floor(((at + 0.5) * rows) / length));
}

/** No more than `most` of these rows. */
export function evenlySpread(rows: Int32Array, most: number): Int32Array {
  return rows.length > most ? spreadRows(rows.length, most).map((at) => rows[at]) : rows;
}
