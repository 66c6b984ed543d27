/** The narrowest spacing that counts, in standard deviations: single precision resolves nothing finer. */
const LEAST_SPACING = 1e-7;

/** Differential entropy from the spacings of the order statistics (Vasicek, 1976), up to a bias set by the rows. */
export function spacingEntropy(values: Float64Array): number {
  const sorted = values.toSorted();
  const last = sorted.length - 1;
  const reach = Math.ceil(Math.sqrt(sorted.length) / 2);
  let total = 0;
  for (let index = 0; index <= last; index++) {
    const [low, high] = [Math.max(0, index - reach), Math.min(last, index + reach)];
    total += Math.log((Math.max(sorted[high] - sorted[low], LEAST_SPACING) * sorted.length) / (high - low));
  }
  return total / sorted.length;
}
