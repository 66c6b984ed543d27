// Puts columns into the kernels' memory, lagged and weighted, on the rows of one regression.
import { gather } from "@causeflow/core";
import { multiplyRows, Panel } from "@causeflow/numerics";
import type { Column } from "./columns.js";

/** Columns that enter together. With `at`, row r reads row at[r]. Missing cells count as 0, so centre the columns. */
export interface Block {
  columns: readonly Column[];
  at?: Int32Array;
}

/** A column is loaded hundreds of times, so it is cleaned once. Its last cell stands for a row that does not exist. */
const cleaned = new WeakMap<Column, Float32Array>();

function clean(column: Column): Float32Array {
  const copy = new Float32Array(column.length + 1);
  copy.set(column);
  for (let row = 0; row < copy.length; row++) if (Number.isNaN(copy[row])) copy[row] = 0;
  cleaned.set(column, copy);
  return copy;
}

/** Where a column's cells come from, and whether those are one unbroken run, which is copied far quicker whole. */
interface Places {
  places: Int32Array;
  isRun: boolean;
}

function copyFrom(out: Float32Array, source: Float32Array, { places, isRun }: Places): void {
  if (isRun) out.set(source.subarray(places[0], places[0] + places.length));
  else for (let row = 0; row < places.length; row++) out[row] = source[places[row]];
}

/** It lives until the enclosing `withPanels` ends. */
export class Loader {
  private readonly lagged = new Map<Int32Array | undefined, Places>();
  private readonly weighting?: Panel;

  constructor(
    /** The rows in use, of `total`. */
    readonly rows: Int32Array,
    readonly total: number,
    readonly weights?: Float64Array,
  ) {
    this.weighting = weights && Panel.of([gather(weights, rows).map((weight) => weight || 0)]);
  }

  load(blocks: readonly Block[]): Panel {
    const panel = Panel.allocate(this.rows.length, blocks.flatMap(({ columns }) => columns).length);
    let next = 0;
    for (const { columns, at } of blocks) {
      const places = this.placesOf(at);
      for (const column of columns) copyFrom(panel.column(next++), cleaned.get(column) ?? clean(column), places);
    }
    if (this.weighting) multiplyRows(panel, panel, this.weighting);
    return panel;
  }

  private placesOf(at?: Int32Array): Places {
    const known = this.lagged.get(at);
    if (known) return known;
    const places = this.rows.slice();
    let isRun = places.length > 0;
    for (let row = 0; row < places.length; row++) {
      if (at) places[row] = at[places[row]] < 0 ? this.total : at[places[row]];
      isRun &&= places[row] === places[0] + row;
    }
    this.lagged.set(at, { places, isRun });
    return { places, isRun };
  }
}
