import {
  copyScaled,
  crossProduct,
  gaussianEigenfunctions,
  gram,
  orthonormalize,
  Panel,
  withPanels,
} from "@causeflow/numerics";
import type { Family } from "./designs.js";

/** Location, spread and skew. Finer features would mostly see a sharp-edged noise blurred by a good fit. */
const NOISE_FEATURES = 3;
/** Dependence counts only beyond this many standard errors. */
const SIGNIFICANCE = 2;
/** In standard deviations of the noise. */
const NOISE_BANDWIDTH = 2;

/**
 * How much the noise still depends on the parents: a low-rank normalized HSIC times the rows, less what chance could give.
 * It is 0 where the model fits.
 */
export function misfitOf(noise: Panel, { columns, parents, rows }: Family): number {
  return withPanels(() => {
    const standardized = Panel.allocate(noise.rows, 1);
    copyScaled(standardized, noise, Math.sqrt(noise.rows / (gram(noise)[0] || 1)));
    const panel = Panel.allocate(noise.rows, 1 + NOISE_FEATURES);
    panel.slice(0, 1).fill(1);
    copyScaled(panel.slice(1, 2), standardized);
    gaussianEigenfunctions(panel.slice(2), standardized, NOISE_BANDWIDTH);
    const features = panel.slice(1, orthonormalize(panel).length);
    let misfit = 0;
    let degrees = 0;
    for (const parent of parents) {
      const { observed } = columns.features.of(parent);
      const products = crossProduct(features, columns.features.load(parent, rows));
      for (const product of products) misfit += observed * product ** 2;
      degrees += products.length;
    }
    return Math.max(0, misfit - degrees - SIGNIFICANCE * Math.sqrt(2 * degrees));
  });
}
