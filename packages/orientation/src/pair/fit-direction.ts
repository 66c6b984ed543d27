import { createPause, InputError, parseOptions } from "@causeflow/core";
import { FeatureStore } from "@causeflow/independence";
import {
  completeRows,
  createTrainer,
  fitFlow,
  flowRecipes,
  type LocationScale,
  ModelColumns,
  type NumberColumn,
  splineCurves,
} from "@causeflow/mechanisms";
import { mean, variance } from "@causeflow/numerics";
import { inCallersOrder, prepareEdge, rowLimit } from "../network/prepare.js";
import { type PairOptions, pairOptions } from "../options.js";
import type { Flow } from "../question.js";

export type FitOptions = PairOptions & {
  /** The effect's other parents. */
  parents?: readonly NumberColumn[];
  /** The kind of flow, as a result's `flow` names it; by default, the networks. */
  flow?: Flow;
};

/**
 * Fits effect = location + scale * residual, for pictures and diagnostics. Location and scale are in the effect's
 * units, and the residuals have mean 0 and variance 1. Rows keep their order; one with a missing value,
 * or a wild one that the robust preset leaves out, gets NaN.
 */
export async function fitDirection(
  cause: NumberColumn,
  effect: NumberColumn,
  options?: FitOptions,
): Promise<LocationScale> {
  const { parents = [], flow, ...rest } = options ?? {};
  const { signal, ...settings } = parseOptions(pairOptions, rest);
  const { columns, kept } = completeRows([
    ["cause", cause],
    ["effect", effect],
    ...parents.map((parent, index): [string, NumberColumn] => [`parents[${index}]`, parent]),
  ]);
  if (kept.length === 0) throw new InputError("No row has a value in every column.");
  const [location, scale, residual] = [0, 1, 2].map(() => new Float64Array(cause.length).fill(Number.NaN));
  if (flow === "spline") {
    const variables = columns.map((values, at) => ({ name: `${at}`, kind: "continuous" as const, values }));
    const models = new ModelColumns(new FeatureStore({ rows: kept.length, variables }), kept.length);
    const fit = splineCurves(models, 1, [...columns.keys()].toSpliced(1, 1));
    for (const [at, row] of kept.entries())
      [location[row], scale[row], residual[row]] = [fit.location[at], fit.scale[at], fit.residual[at]];
    return { location, scale, residual };
  }
  const [x, y, ...parentsOfY] = columns;
  const edge = prepareEdge({ x, y, parentsOfY }, settings, Number.POSITIVE_INFINITY);
  const [from, to] = inCallersOrder(edge, edge.first, edge.second);
  const trainRows = Math.min(edge.order.length, rowLimit(parents.length));
  const regression = { inputs: [from.values, ...to.parents], effect: to.target, trainRows };
  const [recipe] = flowRecipes(settings, trainRows);
  const fit = await fitFlow(regression, recipe, await createTrainer(settings.backend, signal && createPause(signal)));

  const noise = to.values.map((value, at) => (value - fit.location[at]) / fit.scale[at]);
  const [center, spread] = [mean(noise), Math.sqrt(variance(noise)) || 1];
  for (const [at, complete] of edge.order.entries()) {
    const row = kept[complete];
    location[row] = to.center + to.unit * (fit.location[at] + fit.scale[at] * center);
    scale[row] = Math.abs(to.unit) * fit.scale[at] * spread;
    residual[row] = (Math.sign(to.unit) * (noise[at] - center)) / spread;
  }
  return { location, scale, residual };
}
