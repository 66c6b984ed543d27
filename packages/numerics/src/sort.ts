import { kernels } from "./kernels.js";
import { quantile } from "./moments.js";

/** Lends `use` the values in ascending order, with NaN last, and their positions. Ties keep their order. */
export function withSorted<Result>(
  values: ArrayLike<number>,
  use: (sorted: Float64Array, order: Int32Array) => Result,
): Result {
  const module = kernels();
  return module.scope(() => {
    const { length } = values;
    const own = module.float64(length);
    const sorted = module.float64(length);
    const order = module.int32(length);
    // Within shared memory, `set` converts a cell at a time.
    if (values instanceof Float32Array && module.holds(values))
      module.exports.widen(own.byteOffset, values.byteOffset, own.byteLength);
    else own.set(values);
    module.exports.sortValues(
      order.byteOffset,
      sorted.byteOffset,
      own.byteOffset,
      length,
      module.int32(length + 512).byteOffset,
    );
    return use(sorted, order);
  });
}

/** As `toSorted`, and several times quicker on a whole column. */
export function sortedCopy(values: ArrayLike<number>): Float64Array {
  return withSorted(values, (sorted) => sorted.slice());
}

/** The positions of `values` from least to greatest; ties keep their order. */
export function sortOrder(values: ArrayLike<number>): Int32Array {
  return withSorted(values, (_, order) => order.slice());
}

export function median(values: ArrayLike<number>): number {
  return withSorted(values, (sorted) => quantile(sorted, 0.5));
}

/** The positions of the `count` highest, the highest first. For a few of many it is quicker than a sort. */
export function highest(values: ArrayLike<number>, count: number): number[] {
  const places: number[] = [];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    let place = places.length;
    if (place >= count && !(count > 0 && values[places[place - 1]] < value)) continue;
    if (place >= count) place--;
    for (; place > 0 && values[places[place - 1]] < value; place--) places[place] = places[place - 1];
    places[place] = at;
  }
  return places;
}
