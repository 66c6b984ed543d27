import { remembered } from "@causeflow/core";
import { kernels } from "./kernels.js";

/** The kernels take sixteen rows at a time. */
const ROW_TILE = 16;

/** A run of rows is copied whole for about the price of this many single rows. */
const ROWS_PER_RUN = 64;

/** Where each unbroken run starts among the picked rows, and then their number; or less, if the runs are short. */
const runsOf = remembered((picked: Int32Array) => {
  const starts = [0];
  for (let at = 1; at <= picked.length && starts.length * ROWS_PER_RUN <= picked.length; at++)
    if (at === picked.length || picked[at] !== picked[at - 1] + 1) starts.push(at);
  return starts;
});

/** Copies the picked rows run by run, as in a series with a few gaps. Does nothing, and says so, if the runs are short. */
function copyRuns(address: number, values: Float32Array, picked: Int32Array): boolean {
  const starts = runsOf(picked);
  if (starts[starts.length - 1] < picked.length) return false;
  const module = kernels();
  // From outside the kernels' memory, a run that starts on an odd row would be copied a byte at a time.
  module.scope(() => {
    const whole = module.allocate(values.byteLength);
    module.floats.set(values, whole / 4);
    for (let run = 1; run < starts.length; run++) {
      const start = starts[run - 1];
      module.exports.copyBytes(address + 4 * start, whole + 4 * picked[start], 4 * (starts[run] - start));
    }
  });
  return true;
}

function copyPicked(first: number, values: ArrayLike<number>, picked: Int32Array): void {
  const storage = kernels().floats;
  for (let row = 0; row < picked.length; row++) storage[first + row] = values[picked[row]];
}

/**
 * A tall f32 matrix in the kernels' memory, column by column. It lives until the enclosing `withPanels` ends.
 * Columns are padded with zeros, which every operation keeps.
 */
export class Panel {
  private constructor(
    readonly address: number,
    /** The bytes from one column to the next. */
    readonly stride: number,
    readonly rows: number,
    readonly columns: number,
  ) {}

  /** A panel whose cells the caller must write before reading. */
  static allocate(rows: number, columns: number): Panel {
    const module = kernels();
    // An odd number of cache lines a column keeps neighbouring columns from evicting each other.
    const stride = 4 * ROW_TILE * (Math.ceil(rows / ROW_TILE) | 1);
    const address = module.allocate(stride * columns);
    if (4 * rows < stride) module.exports.clearTails(address, columns, rows, stride);
    return new Panel(address, stride, rows, columns);
  }

  static filled(rows: number, columns: number, value: number): Panel {
    return Panel.allocate(rows, columns).fill(value);
  }

  static of(columns: readonly ArrayLike<number>[]): Panel {
    const panel = Panel.allocate(columns[0].length, columns.length);
    for (const [index, values] of columns.entries()) panel.set(index, values);
    return panel;
  }

  /** Copies of these panels, side by side. */
  static joined(rows: number, panels: readonly Panel[]): Panel {
    const all = Panel.allocate(
      rows,
      panels.reduce((sum, { columns }) => sum + columns, 0),
    );
    let { address } = all;
    for (const panel of panels) {
      kernels().exports.scale(address, panel.address, 1, panel.columns * all.stride);
      address += panel.columns * all.stride;
    }
    return all;
  }

  fill(value: number): this {
    kernels().exports.fill(this.address, this.columns, value, this.rows, this.stride);
    return this;
  }

  /** A live view of one column. */
  column(index: number): Float32Array {
    const first = (this.address + index * this.stride) / 4;
    return kernels().floats.subarray(first, first + this.rows);
  }

  /** A copy of one column that outlives the panel. The constructor would read shared memory a cell at a time. */
  doubles(index: number): Float64Array {
    return new Float64Array(this.column(index).slice());
  }

  /** Writes one column; with `picked`, from those positions of `values`. */
  set(index: number, values: ArrayLike<number>, picked?: Int32Array): void {
    const address = this.address + index * this.stride;
    if (!picked) kernels().floats.set(values, address / 4);
    else if (!(values instanceof Float32Array && copyRuns(address, values, picked)))
      copyPicked(address / 4, values, picked);
  }

  /** Writes the first cells of one row. */
  setRow(row: number, values: Float32Array): void {
    const storage = kernels().floats;
    const step = this.stride >> 2;
    for (let at = 0, cell = this.address / 4 + row; at < values.length; at++, cell += step) storage[cell] = values[at];
  }

  /** A live view of a run of columns. */
  slice(from: number, to = this.columns): Panel {
    return new Panel(this.address + from * this.stride, this.stride, this.rows, to - from);
  }

  /** Copies of the columns that outlive the panel. */
  toColumns(): Float32Array[] {
    return Array.from({ length: this.columns }, (_, index) => this.column(index).slice());
  }
}
