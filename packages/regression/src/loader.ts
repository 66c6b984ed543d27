// Puts columns into the kernels' memory, lagged and weighted, on the rows of one regression.
import { gather, keepPresent, sequence } from "@causeflow/core";
import { multiplyRows, Panel } from "@causeflow/numerics";
import { type Column, zeroFilled } from "./columns.js";

/** Columns that enter together. With `at`, row r reads row at[r]. Missing cells count as 0, so centre the columns. */
export interface Block {
  columns: readonly Column[];
  at?: Int32Array;
}

const CACHE_BYTES = 48 * 2 ** 20;

/** A column is loaded hundreds of times, so it is moved and cleaned once. When they fill the cache, all are forgotten. */
let ready = { copies: new WeakMap<Column, Map<Int32Array | undefined, Float32Array>>(), bytes: 0 };

/** The column as a block reads it, with zeros in the missing cells. */
function moved(column: Float32Array, at?: Int32Array): Float32Array {
  const copy = new Float32Array(column.length);
  for (let row = 0; row < copy.length; row++) {
    const source = at ? at[row] : row;
    if (source >= 0 && !Number.isNaN(column[source])) copy[row] = column[source];
  }
  return copy;
}

function readied(column: Column, at?: Int32Array): Float32Array {
  const known = ready.copies.get(column)?.get(at);
  if (known) return known;
  const copy = moved(column instanceof Float32Array ? column : new Float32Array(column), at);
  if (ready.bytes > CACHE_BYTES) ready = { copies: new WeakMap(), bytes: 0 };
  ready.bytes += copy.byteLength;
  ready.copies.set(column, (ready.copies.get(column) ?? new Map()).set(at, copy));
  return copy;
}

/** The rows, of `total`, in which every block has its first column. */
export function rowsWith(blocks: readonly Block[], total: number): Int32Array {
  return blocks.reduce(
    (rows, { columns, at }) => (columns.length > 0 ? keepPresent(rows, columns[0], at) : rows.subarray(0, 0)),
    sequence(total),
  );
}

/** It lives until the enclosing `withPanels` ends. */
export class Loader {
  private readonly weighting?: Panel;
  private readonly picked?: Int32Array;

  constructor(
    /** The rows in use, of `total`. */
    readonly rows: Int32Array,
    readonly total: number,
    readonly weights?: Float64Array,
  ) {
    this.picked = rows.length < total ? rows : undefined;
    this.weighting = weights && Panel.of([zeroFilled(gather(weights, rows))]);
  }

  load(blocks: readonly Block[]): Panel {
    const panel = Panel.allocate(this.rows.length, blocks.flatMap(({ columns }) => columns).length);
    let next = 0;
    for (const { columns, at } of blocks)
      for (const column of columns) panel.set(next++, readied(column, at), this.picked);
    return this.weighed(panel);
  }

  /** A column that has all the rows in use, and is not worth keeping. */
  loadOnce(column: Column): Panel {
    const panel = Panel.allocate(this.rows.length, 1);
    panel.set(0, column, this.picked);
    return this.weighed(panel);
  }

  /** The same panel, times the weights. */
  weighed(panel: Panel): Panel {
    if (this.weighting) multiplyRows(panel, panel, this.weighting);
    return panel;
  }
}
