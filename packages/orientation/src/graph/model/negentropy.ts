import { normalGrid, variance } from "@causeflow/numerics";

const T = (k: string, d: number): number => Number(process.env[k] ?? d);
/** A departure from normality must exceed this many of its standard errors to count at all. */
const SIGNIFICANCE = T("SIG", 3);
/** The narrowest spacing that counts, in standard deviations. */
const LEAST_SPACING = 1e-4;

/** Rows times the entropy of a standardized sample (Vasicek, 1976), up to a constant set by the rows. */
function spacingLogSum(sorted: ArrayLike<number>, reach: number): number {
  const last = sorted.length - 1;
  const scale = 1 / Math.sqrt(variance(sorted) || 1);
  let sum = 0;
  let product = 1;
  for (let index = 0; index <= last; index++) {
    product *= Math.max(
      LEAST_SPACING,
      scale * (sorted[Math.min(last, index + reach)] - sorted[Math.max(0, index - reach)]),
    );
    // One logarithm serves many spacings.
    if (index % 32 === 31) [sum, product] = [sum + Math.log(product), 1];
  }
  return sum + Math.log(product);
}

/**
 * The log-likelihood, in nats, that a sample gains from its own shape over a normal law's. Chance departures count as
 * none, so on Gaussian data the noise of the estimate decides nothing.
 */
export function shapeGain(values: Float32Array): number {
  const rows = values.length;
  const reach = Math.round(Math.sqrt(rows) * T("REACH", 0.7));
  const chance = rows / (4 * reach) + 1;
  const gain = spacingLogSum(normalGrid(rows), reach) - spacingLogSum(values.slice().sort(), reach) - chance;
  const threshold = SIGNIFICANCE * Math.sqrt(chance);
  return gain > threshold ? gain - threshold ** 2 / gain : 0;
}
