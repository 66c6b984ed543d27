import { countBelow, variance } from "@causeflow/numerics";

/** The mean variance of a standardized `effect` within equally filled bins of `cause`; ties share a bin. */
export function conditionalVariance(cause: Float64Array, effect: Float64Array): number {
  // The cube root balances the trend inside a bin against the noise of its estimate.
  const binCount = Math.ceil(Math.cbrt(cause.length));
  const sorted = cause.toSorted();
  const bins = Array.from({ length: binCount }, (): number[] => []);
  for (const [row, value] of cause.entries()) {
    bins[Math.floor((binCount * countBelow(sorted, value)) / cause.length)].push(effect[row]);
  }
  return bins.reduce((sum, bin) => (bin.length > 0 ? sum + variance(bin) * bin.length : sum), 0) / cause.length;
}
