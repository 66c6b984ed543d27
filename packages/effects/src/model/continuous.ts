// y = location(x) + scale(x) × noise, with penalized splines for the location and for the scale's logarithm.

import { extent, gather } from "@causeflow/core";
import { mean, type Random, standardize, variance } from "@causeflow/numerics";
import { type Groups, leastSquares, oneGroup, type Solution, type Term, termOf, within } from "@causeflow/regression";
import { type Family, PLAIN_COLUMNS } from "./family.js";
import { byRow, type FittedMechanism, locationModel, type Prediction, predictions } from "./mechanism.js";

/** Times that the scale is fitted to the residuals, and the location again under its weights. */
const ROUNDS = 2;
const SCALE_STEPS = 2;
/** In scales: a larger residual moves the scale no more than this one would. */
const MAX_RESIDUAL = 8;
/** The scale stays within e to this power of the typical residual, so that a stretch of ties cannot take all the weight. */
const MAX_LOG_SCALE = 2.5;
/** In standard deviations of the variable: the noise of an exact relation. */
const LEAST_SCALE = 1e-7;

/** A step of Fisher scoring for the residuals' sizes under a log link. It updates `logScales`. */
function stepScale(terms: Term[], sizes: Float64Array, logScales: Float64Array, groups: Groups): Solution {
  const response = logScales.map((own, row) => own + Math.min(MAX_RESIDUAL, sizes[row] * Math.exp(-own)) - 1);
  const fit = leastSquares({ terms, response, groups, shrink: true });
  for (let row = 0; row < sizes.length; row++) {
    logScales[row] = within(response[row] - fit.residuals[row], -MAX_LOG_SCALE, MAX_LOG_SCALE);
  }
  return fit;
}

export function fitContinuous(family: Family): FittedMechanism {
  const { rows, groups, predictors } = family;
  const values = gather(family.response, rows);
  const [center, deviation] = [mean(values), Math.sqrt(variance(values)) || 1];
  const model = locationModel(family);
  const problem = { terms: model.terms, response: standardize(values), groups, shrink: true };
  const scaleTerms = predictors
    .slice(0, family.parents)
    .map((predictor, input) => termOf({ ...predictor, optional: true }, input, rows, PLAIN_COLUMNS));
  const ungrouped = { ...family, groups: oneGroup(rows.length), groupOf: () => 0 };

  let location = leastSquares(problem);
  const typical = Math.max(LEAST_SCALE, mean(location.residuals.map(Math.abs)));
  const logScales = new Float64Array(rows.length);
  let scale!: Solution;
  for (let round = 0; round < ROUNDS; round++) {
    const sizes = location.residuals.map((residual) => Math.max(LEAST_SCALE, Math.abs(residual)) / typical);
    for (let step = 0; step < SCALE_STEPS; step++) scale = stepScale(scaleTerms, sizes, logScales, ungrouped.groups);
    location = leastSquares({ ...problem, weights: logScales.map((own) => Math.exp(-2 * own)) });
  }
  // Beyond the data the scale levels off, as an exponential would run away.
  const [least, most] = extent(logScales);
  const locations = predictions(model, location, family);
  const scales = predictions({ terms: scaleTerms, moving: scaleTerms.length }, scale, ungrouped);

  function curves(random?: Random): { location: Prediction; scale: Prediction } {
    const [standard, logScale] = [locations(random), scales(random)];
    return {
      location: (x, row) => center + deviation * standard(x, row),
      scale: (x) => deviation * typical * Math.exp(within(logScale(x), least, most)),
    };
  }
  const best = curves();
  const noiseOf = byRow(
    family,
    family.parents,
    (x, row) => (family.response[row] - best.location(x, row)) / best.scale(x),
  );
  return {
    family,
    law(random) {
      const law = random ? curves(random) : best;
      return { ...law, counterfactual: (row, x) => law.location(x, row) + law.scale(x) * noiseOf(row) };
    },
  };
}
