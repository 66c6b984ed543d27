import { kernels, withPanels } from "./kernels.js";
import type { Panel } from "./panel.js";

/** Weighted rows in groups that are numbered from 0. It lives until the enclosing `withPanels` ends. */
export class RowGroups {
  private readonly codes: number;

  constructor(
    codes: Int32Array,
    private readonly count: number,
    private readonly weights: Panel,
  ) {
    const own = kernels().int32(codes.length);
    own.set(codes);
    this.codes = own.byteOffset;
  }

  /** Each group's weighted sum of a single column. */
  sumsOf({ address, rows }: Panel): Float64Array {
    return withPanels(() => {
      const sums = kernels().float64(this.count).fill(0);
      kernels().exports.sumByGroup(sums.byteOffset, address, this.weights.address, this.codes, rows);
      return sums.slice();
    });
  }

  /** Takes from each row of a single column its group's entry. */
  subtract({ address, rows }: Panel, entries: Float64Array): void {
    withPanels(() => {
      const own = kernels().float32(this.count);
      own.set(entries);
      kernels().exports.subtractByGroup(address, own.byteOffset, this.codes, rows);
    });
  }
}
