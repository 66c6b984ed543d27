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

const NOISE_FEATURES = 5;
/** In standard deviations of the noise. */
const NOISE_BANDWIDTH = 1;

/**
 * How much the noise still depends on the parents: a low-rank normalized HSIC times the rows, less what chance gives.
 * It is near 0 where the model fits.
 */
export function misfitOf(noise: Panel, { columns, parents, rows }: Family): number {
  return withPanels(() => {
    const standardized = Panel.allocate(noise.rows, 1);
    copyScaled(standardized, noise, Math.sqrt(noise.rows / (gram(noise)[0] || 1)));
    const panel = Panel.allocate(noise.rows, 1 + NOISE_FEATURES);
    panel.column(0).fill(1);
    gaussianEigenfunctions(panel.slice(1), standardized, NOISE_BANDWIDTH);
    const features = panel.slice(1, orthonormalize(panel).length);
    let misfit = 0;
    for (const parent of parents) {
      const { observed } = columns.features.of(parent);
      for (const product of crossProduct(features, columns.features.load(parent, rows)))
        misfit += observed * product ** 2 - 1;
    }
    return misfit;
  });
}
