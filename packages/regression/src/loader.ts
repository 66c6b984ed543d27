// Puts columns into the kernels' memory, lagged and weighted, on the rows of one regression.
import { gather } from "@causeflow/core";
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

function readied(column: Column, at?: Int32Array): Float32Array {
  const known = ready.copies.get(column)?.get(at);
  if (known) return known;
  const copy = new Float32Array(column.length);
  for (let row = 0; row < copy.length; row++) {
    const source = at ? at[row] : row;
    if (source >= 0) copy[row] = column[source] || 0;
  }
  if (ready.bytes > CACHE_BYTES) ready = { copies: new WeakMap(), bytes: 0 };
  ready.bytes += copy.byteLength;
  ready.copies.set(column, (ready.copies.get(column) ?? new Map()).set(at, copy));
  return copy;
}

/** It lives until the enclosing `withPanels` ends. */
export class Loader {
  private readonly weighting?: Panel;

  constructor(
    /** The rows in use, of `total`. */
    readonly rows: Int32Array,
    readonly total: number,
    readonly weights?: Float64Array,
  ) {
    this.weighting = weights && Panel.of([zeroFilled(gather(weights, rows))]);
  }

  load(blocks: readonly Block[]): Panel {
    const panel = Panel.allocate(this.rows.length, blocks.flatMap(({ columns }) => columns).length);
    let next = 0;
    for (const { columns, at } of blocks)
      for (const column of columns) panel.set(next++, readied(column, at), this.rows);
    if (this.weighting) multiplyRows(panel, panel, this.weighting);
    return panel;
  }
}
