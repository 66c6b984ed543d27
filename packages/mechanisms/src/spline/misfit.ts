import { copyScaled, explainedBySmooth, gram, Panel, smoothFunctions, withPanels } from "@causeflow/numerics";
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
    const targets = parents.map((parent) => columns.features.load(parent, rows));
    const explained = explainedBySmooth(smoothFunctions(standardized, NOISE_FEATURES, NOISE_BANDWIDTH), targets);
    let misfit = 0;
    let degrees = 0;
    for (let at = 0; at < parents.length; at++) {
      misfit += columns.features.of(parents[at]).observed * explained[at].energy;
      degrees += explained[at].rank * targets[at].columns;
    }
    return Math.max(0, misfit - degrees - SIGNIFICANCE * Math.sqrt(2 * degrees));
  });
}
