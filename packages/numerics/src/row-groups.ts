import { kernels, withPanels } from "./kernels.js";
import { Panel } from "./panel.js";
import { multiplyRows } from "./panel-math.js";

/** Rows in groups that are numbered from 0. It lives until the enclosing `withPanels` ends. */
export class RowGroups {
  private readonly codes: number;
  private readonly sums: Float64Array;
  private readonly entries: Float32Array;

  constructor(codes: Int32Array, count: number) {
    const own = kernels().int32(codes.length);
    own.set(codes);
    this.codes = own.byteOffset;
    this.sums = kernels().float64(count);
    this.entries = kernels().float32(count);
  }

  /** Each group's sum of a single column. */
  sumsOf(column: Panel, weights?: Panel): Float64Array {
    return withPanels(() => {
      const weighted = weights ? Panel.allocate(column.rows, 1) : column;
      if (weights) multiplyRows(weighted, column, weights);
      kernels().exports.sumByGroup(this.sums.fill(0).byteOffset, weighted.address, this.codes, column.rows);
      return this.sums.slice();
    });
  }

  /** Takes from each row of a single column its group's entry. */
  subtract({ address, rows }: Panel, entries: Float64Array): void {
    this.entries.set(entries);
    kernels().exports.subtractByGroup(address, this.entries.byteOffset, this.codes, rows);
  }
}
