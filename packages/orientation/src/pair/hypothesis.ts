import { hsic } from "@causeflow/independence";
import { mean, negativeLogDensity } from "@causeflow/numerics";
import { fitFlow, type LocationScale, type Recipe, type Trainer } from "../flow/fit.js";
import { spacingEntropy } from "./entropy.js";
import type { End } from "./sample.js";

/** How one direction's fitted flow fares on the test rows. Lower is better, except for the p-value. */
export interface Measures {
  hsic: number;
  normalizedHsic: number;
  pValue: number;
  /** Mean over rows, of cause and effect together. */
  negativeLogLikelihood: number;
  /** The same under the best noise laws: the residuals' entropies plus their mean log scales. */
  entropy: number;
}

export interface Experiment {
  train: Trainer;
  /** The leading rows train; the others test, or all of them if there are no others. */
  trainRows: number;
  betweenResiduals: boolean;
}

/** Fits the hypothesis cause -> effect and measures it. */
export async function measureHypothesis(
  cause: End,
  effect: End,
  recipe: Recipe,
  { train, trainRows, betweenResiduals }: Experiment,
): Promise<Measures> {
  const fit = (inputs: Float64Array[], { values }: End) =>
    fitFlow({ inputs, effect: values, trainRows }, recipe, train);
  const flow = await fit([cause.values, ...effect.parents], effect);
  const causeModel = cause.parents.length > 0 ? (await fit(cause.parents, cause)).effect : flow.cause;
  const tested = (column: Float64Array): Float64Array =>
    trainRows < column.length ? column.subarray(trainRows) : column;
  const cost = (ofNoise: (residual: Float64Array) => number): number =>
    [causeModel, flow.effect].reduce(
      (sum, { residual, scale }: LocationScale) => sum + ofNoise(tested(residual)) + mean(tested(scale).map(Math.log)),
      0,
    );
  const dependence = hsic(tested(betweenResiduals ? causeModel.residual : cause.values), tested(flow.effect.residual));
  return {
    hsic: dependence.statistic,
    normalizedHsic: dependence.normalized,
    pValue: dependence.pValue,
    negativeLogLikelihood: cost((residual) => mean(residual.map((noise) => negativeLogDensity(recipe.prior, noise)))),
    entropy: cost(spacingEntropy),
  };
}
