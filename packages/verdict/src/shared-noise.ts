import { crossProduct, dot, gaussianEigenfunctions, orthonormalize, Panel, withPanels } from "@causeflow/numerics";

/** Location, spread, skew and tails. Finer features would mostly see a sharp-edged noise blurred by a good fit. */
const FEATURES = 4;
/** In standard deviations of the noise. */
const BANDWIDTH = 2;

function featuresOf(noise: Float64Array): Panel {
  const panel = Panel.filled(noise.length, 1 + FEATURES, 1);
  panel.set(1, noise);
  gaussianEigenfunctions(panel.slice(2), panel.slice(1, 2), BANDWIDTH);
  return panel.slice(1, orthonormalize(panel).length);
}

/**
 * How far two standardized noises depend on each other, in standard errors beyond chance. Along a true arrow they do
 * not; under a hidden cause they do, whichever way it is drawn (Maeda and Shimizu, 2020). NaN marks a missing row.
 */
export function sharedNoise(first: Float64Array, second: Float64Array): number {
  const isShared = (_: number, row: number): boolean => !Number.isNaN(first[row] + second[row]);
  const hasGaps = Number.isNaN(dot(first, second));
  const [left, right] = hasGaps ? [first.filter(isShared), second.filter(isShared)] : [first, second];
  return withPanels(() => {
    const products = crossProduct(featuresOf(left), featuresOf(right));
    const statistic = left.length * products.reduce((sum, product) => sum + product * product, 0);
    return (statistic - products.length) / Math.sqrt(2 * products.length) || 0;
  });
}
