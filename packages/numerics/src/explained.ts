// Least squares on products alone, where only the sum of squares is wanted.

export interface Explained {
  /** The targets' sum of squares that lies along the columns. */
  energy: number;
  /** How many of the columns add to those before them, and the least share of its energy that one of those had left. */
  rank: number;
  least: number;
}

let scratch = new Float64Array(0);

/**
 * What some columns explain of some targets, beyond the first `given` columns. `products` has the columns' own, of which
 * the lower triangle is used, and `along` a row for each column with those of the targets. A column is passed over once
 * less than the `spent` share of its energy is left: of `energies`, if the products are already rid of other columns.
 */
export function explainedBy(
  products: Float64Array,
  along: Float64Array,
  spent: number,
  given = 0,
  energies?: Float64Array,
): Explained {
  const size = Math.sqrt(products.length) | 0;
  const width = (along.length / size) | 0;
  const shared = products.length;
  if (scratch.length < shared + along.length) scratch = new Float64Array(shared + along.length);
  const left = scratch;
  for (let at = 0; at < shared; at++) left[at] = products[at];
  for (let at = 0; at < along.length; at++) left[shared + at] = along[at];
  let energy = 0;
  let rank = 0;
  let least = 1;
  for (let j = 0; j < size; j++) {
    const pivot = left[j * (size + 1)];
    const share = pivot / (energies ? energies[j] : products[j * (size + 1)]);
    if (!(share > spent && pivot > 0)) continue;
    const row = shared + j * width;
    for (let i = j + 1; i < size; i++) {
      const weight = left[i * size + j] / pivot;
      for (let k = 0; k < width; k++) left[shared + i * width + k] -= weight * left[row + k];
      for (let k = j + 1; k <= i; k++) left[i * size + k] -= weight * left[k * size + j];
    }
    if (j < given) continue;
    rank++;
    least = Math.min(least, share);
    for (let k = 0; k < width; k++) energy += (left[row + k] * left[row + k]) / pivot;
  }
  return { energy, rank, least };
}
