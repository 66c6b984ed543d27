import { kernels } from "./kernels.js";
import type { Panel } from "./panel.js";

/** Columns are summed this many at a time. */
const LANES = 4;

/** Rows in groups that are numbered from 0. It lives until the enclosing `withPanels` ends. */
export class RowGroups {
  private readonly codes: Int32Array;
  private readonly sums: Float64Array;
  private readonly entries: Float32Array;

  constructor(
    codes: Int32Array,
    private readonly count: number,
  ) {
    // Panels are padded with zeros, which add nothing to the first group.
    this.codes = kernels().int32(LANES * Math.ceil(codes.length / LANES));
    this.codes.fill(0, codes.length).set(codes);
    this.sums = kernels().float64(LANES * count);
    this.entries = kernels().float32(count);
  }

  /** For each column, its sum in each group. */
  sumsOf({ address, columns, stride }: Panel): Float64Array[] {
    const { codes, sums, count } = this;
    const all: Float64Array[] = [];
    for (let first = 0; first < columns; first += LANES) {
      const [a, b, c, d] = [0, 1, 2, 3].map((lane) => address + stride * Math.min(first + lane, columns - 1));
      kernels().exports.sumByGroup(sums.fill(0).byteOffset, a, b, c, d, codes.byteOffset, codes.byteLength);
      for (let lane = 0; lane < LANES && all.length < columns; lane++) {
        const own = new Float64Array(count);
        for (let group = 0; group < count; group++) own[group] = sums[LANES * group + lane];
        all.push(own);
      }
    }
    return all;
  }

  /** Takes from each row of a single column its group's entry. */
  subtract({ address, rows }: Panel, entries: Float64Array): void {
    this.entries.set(entries);
    kernels().exports.subtractByGroup(address, this.entries.byteOffset, this.codes.byteOffset, rows);
  }
}
