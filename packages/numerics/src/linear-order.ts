import { kernels } from "./kernels.js";
import type { Random } from "./random.js";

/** A linear Gaussian score that needs only covariances. */
export interface LinearScore {
  covariance(a: number, b: number): number;
  /** Whether the first may not be a parent of the second. */
  forbids?(parent: number, child: number): boolean;
  rows: number;
  /** In nats. */
  parentCost: number;
}

/** A causal order whose variables move one at a time, each with its best parents among its earlier candidates. */
class LinearOrder {
  private readonly address: number;
  private readonly places: Float64Array;
  private readonly scratch: Int32Array;

  constructor(linear: LinearScore, candidates: readonly (readonly number[])[]) {
    const module = kernels();
    const { length: size } = candidates;
    const lists = module.int32(candidates.reduce((sum, own) => sum + own.length, size));
    const variances = module.float64(size);
    for (let child = 0, next = 0; child < size; child++) {
      variances[child] = linear.covariance(child, child);
      lists[next++] = candidates[child].length;
      for (const parent of candidates[child]) lists[next++] = linear.forbids?.(parent, child) ? ~parent : parent;
    }
    [this.places, this.scratch] = [module.float64(size), module.int32(size)];
    this.address = module.exports.createOrder(
      size,
      lists.byteOffset,
      this.places.byteOffset,
      variances.byteOffset,
      linear.rows,
      linear.parentCost,
    );
  }

  /** Each variable's place. */
  get positions(): number[] {
    return Array.from(this.places);
  }

  get parents(): number[][] {
    const { address, scratch } = this;
    return Array.from(this.places, (_, child) => {
      const own = new Array<number>(kernels().exports.parentsInOrder(address, child, scratch.byteOffset));
      for (let at = 0; at < own.length; at++) own[at] = scratch[at];
      return own;
    });
  }

  /** Puts the variables in these places, and returns the graph's score. */
  arrange(positions: readonly number[]): number {
    this.places.set(positions);
    return kernels().exports.arrangeOrder(this.address);
  }

  /** Gives each variable in turn its best place, or one `drawn` from its posterior, and returns the gain. */
  sweep(random: Random, drawn = false): number {
    const { moveInOrder } = kernels().exports;
    let gain = 0;
    for (const variable of random.shuffled(this.places.keys()))
      gain += moveInOrder(this.address, variable, drawn ? random.unit() : -1, random.between(0.25, 0.75));
    return gain;
  }
}

export type { LinearOrder };

/** Lends `use` an order to `arrange` and sweep. It grows in scratch memory, so not inside a further `withPanels`. `candidates` is symmetric. */
export function withLinearOrder<Result>(
  linear: LinearScore,
  candidates: readonly (readonly number[])[],
  use: (order: LinearOrder) => Result,
): Result {
  const module = kernels();
  const idle = module.covariance;
  module.covariance = linear.covariance;
  try {
    return module.scope(() => use(new LinearOrder(linear, candidates)));
  } finally {
    module.covariance = idle;
  }
}
