import { sortOrder } from "@causeflow/numerics";

/** A weighted sum of each row's neighbours on one side, and the sum of the weights. */
export interface Neighbours {
  sums: Float64Array;
  weights: Float64Array;
}

/** Finds each row's neighbours in time, whatever order the rows are stored in. */
export class Timeline {
  /** The rows from oldest to newest, and in a panel one subject after another. */
  readonly order: Int32Array;
  private readonly earlier = new Map<number, Int32Array>();

  constructor(readonly step: Float64Array) {
    this.order = sortOrder(step);
  }

  /** For each row, the row `lag` steps before it, or -1. A negative lag looks ahead. */
  back(lag: number): Int32Array {
    const known = this.earlier.get(lag);
    if (known) return known;
    const { order, step } = this;
    const rows = new Int32Array(order.length);
    let at = 0;
    for (const row of order) {
      while (at < order.length - 1 && step[order[at]] < step[row] - lag) at++;
      rows[row] = step[order[at]] === step[row] - lag ? order[at] : -1;
    }
    this.earlier.set(lag, rows);
    return rows;
  }

  /** The column as it was `lag` steps before each row, with NaN where there is no such row. */
  shifted(values: ArrayLike<number>, lag: number): Float64Array {
    const back = this.back(lag);
    const result = new Float64Array(back.length);
    for (let row = 0; row < back.length; row++) result[row] = back[row] < 0 ? Number.NaN : values[back[row]];
    return result;
  }

  /** The rows before (or after) each row, their weights halving every `halfLife` steps. The row itself is left out. */
  neighbours(values: Float64Array, halfLife: number, side: "before" | "after"): Neighbours {
    const { order, step } = this;
    const [sums, weights] = [new Float64Array(order.length), new Float64Array(order.length)];
    const decay = 0.5 ** (1 / halfLife);
    let [sum, weight, last] = [0, 0, 0];
    for (let at = 0; at < order.length; at++) {
      const row = order[side === "before" ? at : order.length - 1 - at];
      const apart = Math.abs(step[row] - last);
      const kept = apart === 1 ? decay : decay ** apart;
      sums[row] = sum *= kept;
      weights[row] = weight *= kept;
      last = step[row];
      if (Number.isNaN(values[row])) continue;
      sum += values[row];
      weight++;
    }
    return { sums, weights };
  }
}
