// Which rows are compared with which, and the moments of a column in each.
import { subtractLevelMeans } from "@causeflow/numerics";

/** Group 0 is the baseline. Where it has no rows, each condition is held against all the others. */
export class Groups {
  readonly count: number;
  readonly rowsOf: Int32Array[];

  constructor(
    /** What the baseline stands for, and the names of groups 1, 2... */
    readonly baseline: string[],
    readonly conditions: string[],
    readonly codes: Float64Array,
  ) {
    this.count = conditions.length + 1;
    const rows = Array.from({ length: this.count }, (): number[] => []);
    for (const [row, code] of codes.entries()) rows[code].push(row);
    this.rowsOf = rows.map((own) => new Int32Array(own));
  }

  get hasBaseline(): boolean {
    return this.rowsOf[0].length > 0;
  }

  /** Given a sum over each group's rows, the same over the rows that each is held against. */
  opposite(sums: Float64Array): Float64Array {
    const total = sums.reduce((all, sum) => all + sum, 0);
    return sums.map((own) => (this.hasBaseline ? sums[0] : total - own));
  }

  momentsOf(values: Float64Array): { own: Moments; other: Moments } {
    const { codes } = this;
    const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(this.count));
    for (let row = 0; row < values.length; row++) {
      const [group, value] = [codes[row] | 0, values[row]];
      if (Number.isNaN(value)) continue;
      counts[group]++;
      sums[group] += value;
      squares[group] += value * value;
    }
    const opposites = [counts, sums, squares].map((each) => this.opposite(each));
    return { own: momentsFrom([counts, sums, squares]), other: momentsFrom(opposites) };
  }

  /** A copy of the column, less each group's mean. */
  within(values: Float64Array): Float64Array {
    const centred = values.slice();
    subtractLevelMeans(centred, [this.codes]);
    return centred;
  }
}

/** By group. `squares` are about the mean. */
export type Moments = Record<"counts" | "means" | "squares", Float64Array>;

function momentsFrom([counts, sums, squares]: Float64Array[]): Moments {
  return {
    counts,
    means: sums.map((sum, group) => sum / counts[group]),
    squares: squares.map((sum, group) => Math.max(0, sum - sums[group] ** 2 / counts[group])),
  };
}
