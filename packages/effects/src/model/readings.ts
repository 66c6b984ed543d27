// A data set as the models of effects read it: shifted in time, without wild values, and with its groups of rows.

import type { ContextVariable, Dataset, Variable } from "@causeflow/core";
import { gather, rowsWithAll, sequence } from "@causeflow/core";
import { fencesOf, mean, sortedCopy } from "@causeflow/numerics";
import type { Predictor } from "@causeflow/regression";
import { Timeline } from "@causeflow/time";
import type { Input } from "./structure.js";

/** A value this many widths of its column's bulk beyond it is a slip. Nearer ones belong to the mean. */
const WILD_WIDTHS = 10;
/** In standard errors: the autocorrelation from which a series is taken to have memory. */
const MEMORY_LEVEL = 3;

/** A variable whose categories, if it has any, may be numbers in order. */
export interface Quantity extends Variable {
  readonly ordered?: boolean;
}

/** A `straight` one, such as one wave of a season, needs no curve of its own. */
export interface Covariate extends ContextVariable {
  readonly straight?: boolean;
  /** True on a piece of a trend that is more than a line. */
  readonly bent?: boolean;
}

export const hasOrder = ({ kind, ordered }: Quantity): boolean => kind === "continuous" || ordered === true;

function withoutWild(values: Float64Array): Float64Array {
  const sorted = sortedCopy(values);
  const present = sorted.subarray(0, sorted.findLastIndex((value) => !Number.isNaN(value)) + 1);
  const [low, high] = fencesOf(present, WILD_WIDTHS);
  if (!(low < high) || (low <= present[0] && present[present.length - 1] <= high)) return values;
  return values.map((value) => (value >= low && value <= high ? value : Number.NaN));
}

export class Readings {
  private readonly tamed: Float64Array[] = [];
  private timeline?: Timeline;
  private sameRows?: Int32Array;

  constructor(readonly dataset: Dataset) {}

  /** For each row, the row that is `steps` later in its series, or -1. */
  shifted(steps: number): Int32Array {
    const { design, rows } = this.dataset;
    this.sameRows ??= sequence(rows);
    if (steps === 0) return this.sameRows;
    if (!design?.step) return new Int32Array(rows).fill(-1);
    this.timeline ??= new Timeline(design.step);
    return this.timeline.back(-steps);
  }

  /** Wild values are missing. */
  values({ variable, lag }: Input): Float64Array {
    const { kind, values } = this.dataset.variables[variable];
    this.tamed[variable] ??= kind === "continuous" ? withoutWild(values) : values;
    const present = this.tamed[variable];
    if (lag === 0) return present;
    const earlier = this.shifted(-lag);
    return present.map((_, row) => (earlier[row] < 0 ? Number.NaN : present[earlier[row]]));
  }

  predictor(input: Input): Predictor {
    const variable = this.dataset.variables[input.variable];
    const shape = variable.kind === "continuous" ? "curve" : hasOrder(variable) ? "steps" : "levels";
    return { values: this.values(input), shape };
  }

  hasMemory(variable: number): boolean {
    if (!this.dataset.design?.step || !hasOrder(this.dataset.variables[variable])) return false;
    const [now, before] = [0, 1].map((lag) => this.values({ variable, lag }));
    const rows = rowsWithAll([now, before], sequence(now.length));
    const center = mean(gather(now, rows));
    let [sum, squares] = [0, 0];
    for (let at = 0; at < rows.length; at++) {
      const product = (now[rows[at]] - center) * (before[rows[at]] - center);
      sum += product;
      squares += product * product;
    }
    return sum * sum > MEMORY_LEVEL ** 2 * squares;
  }
}
