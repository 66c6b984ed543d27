import { normalGrid, variance } from "@causeflow/numerics";

/** A departure from normality must exceed this many of its standard errors to count at all. */
const SIGNIFICANCE = 3;
/** The narrowest spacing that counts, in standard deviations. */
const LEAST_SPACING = 1e-6;

/** Windows reach this far to either side: wide enough to be steady, narrow enough to see a sharp edge. */
const REACH_PER_ROOT_ROW = 0.7;

/** The estimate's mean and deviation on normal samples, fitted to simulations of 30 to 10,000 rows. */
const chanceMean = (rows: number): number => 2 + 0.4 * Math.sqrt(rows);
const chanceDeviation = (rows: number): number => 2.5 + 0.04 * Math.sqrt(rows);

/** Rows times the entropy of a standardized sample (Vasicek, 1976), up to a constant set by the rows. */
function spacingLogSum(sorted: ArrayLike<number>, reach: number): number {
  const last = sorted.length - 1;
  const scale = 1 / Math.sqrt(variance(sorted) || 1);
  let sum = 0;
  let product = 1;
  for (let index = 0; index <= last; index++) {
    // Windows narrow towards the ends, or the extremes' chance positions would count many times over.
    const span = Math.min(reach, 1 + (Math.min(index, last - index) >> 1));
    const spacing = sorted[Math.min(last, index + span)] - sorted[Math.max(0, index - span)];
    product *= Math.max(LEAST_SPACING * span, scale * spacing);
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
  const reach = Math.round(REACH_PER_ROOT_ROW * Math.sqrt(rows));
  const chance = chanceMean(rows);
  const gain = spacingLogSum(normalGrid(rows), reach) - spacingLogSum(values.slice().sort(), reach) - chance;
  const threshold = SIGNIFICANCE * chanceDeviation(rows);
  return gain > threshold ? gain - threshold ** 2 / gain : 0;
}
