import { countBelow, type Random } from "@causeflow/numerics";

/** Undoes rounding: each tied value moves at random within half the gap to its nearer neighbour. */
export function spreadTies(values: Float64Array, random: Random): Float64Array {
  const sorted = values.toSorted();
  const distinct = sorted.filter((value, index) => index === 0 || value > sorted[index - 1]);
  if (distinct.length === 1) return values;
  return values.map((value) => {
    if (sorted[countBelow(sorted, value) + 1] !== value) return value;
    const at = countBelow(distinct, value);
    const gap = Math.min(value - (distinct[at - 1] ?? -Infinity), (distinct[at + 1] ?? Infinity) - value);
    return value + gap * random.between(-0.5, 0.5);
  });
}
