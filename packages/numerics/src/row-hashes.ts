import { gather } from "@causeflow/core";
import { kernels } from "./kernels.js";

/** A number for each of these rows, which is the same for those that agree. It lives until the enclosing `withPanels` ends. */
export class RowHashes {
  private readonly sums: Float64Array;
  private readonly cells: Float64Array;

  constructor(readonly rows: Int32Array) {
    this.sums = kernels().float64(rows.length).fill(0);
    this.cells = kernels().float64(rows.length);
  }

  /** Each column needs a `salt` of its own. A `sign` of -1 takes one out again. */
  add(column: Float64Array, salt: number, sign = 1): void {
    const { rows, sums, cells } = this;
    gather(column, rows, cells);
    kernels().exports.addHashes(sums.byteOffset, cells.byteOffset, sums.byteLength, salt, sign);
  }

  keys(): Float64Array {
    const { sums, cells } = this;
    kernels().exports.hashKeys(cells.byteOffset, sums.byteOffset, sums.byteLength);
    return cells.slice();
  }
}
