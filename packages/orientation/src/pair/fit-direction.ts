import { InputError, parseOptions } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { createTrainer } from "../flow/backend.js";
import { fitFlow, type LocationScale } from "../flow/fit.js";
import { flowRecipes } from "../flow/recipes.js";
import { directionOptions } from "../options.js";
import { completeRows, type NumberColumn } from "./complete-rows.js";
import type { PairOptions } from "./orient-pair.js";
import { canonicalSample } from "./sample.js";

export type FitOptions = PairOptions & {
  /** The effect's other parents. */
  parents?: readonly NumberColumn[];
};

/**
 * Fits effect = location + scale * residual, for pictures and diagnostics. Location and scale are in the effect's
 * units, and the residuals have mean 0 and variance 1. Rows keep their order; one with a missing value gets NaN.
 */
export async function fitDirection(
  cause: NumberColumn,
  effect: NumberColumn,
  options?: FitOptions,
): Promise<LocationScale> {
  const { signal, parents = [], ...rest } = options ?? {};
  const settings = parseOptions(directionOptions, rest);
  const { columns, kept } = completeRows([
    ["cause", cause],
    ["effect", effect],
    ...parents.map((parent, index): [string, NumberColumn] => [`parents[${index}]`, parent]),
  ]);
  if (kept.length === 0) throw new InputError("No row has a value in every column.");
  const [x, y, ...parentsOfY] = columns;
  const { first, second, sign, order } = canonicalSample({ x, y, parentsOfY }, settings.seed);
  const [from, to] = sign < 0 ? [second, first] : [first, second];
  const regression = { inputs: [from.values, ...to.parents], effect: to.values, trainRows: Math.min(x.length, 1000) };
  const fit = await fitFlow(regression, flowRecipes(settings)[0], await createTrainer(settings.backend, signal));
  const center = mean(fit.effect.residual);
  const spread = Math.sqrt(mean(fit.effect.residual.map((noise) => (noise - center) ** 2))) || 1;
  const [location, scale, residual] = [0, 1, 2].map(() => new Float64Array(cause.length).fill(Number.NaN));
  for (const [ours, complete] of order.entries()) {
    const row = kept[complete];
    location[row] = to.center + to.unit * (fit.effect.location[ours] + fit.effect.scale[ours] * center);
    scale[row] = Math.abs(to.unit) * fit.effect.scale[ours] * spread;
    residual[row] = (Math.sign(to.unit) * (fit.effect.residual[ours] - center)) / spread;
  }
  return { location, scale, residual };
}
