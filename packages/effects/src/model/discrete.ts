// A variable with a few levels, as a run of logistic choices: the first level or a later one, the second or a later one...
import { gather, logistic } from "@causeflow/core";
import { createRandom, mean } from "@causeflow/numerics";
import { leastSquares, type Solution, type Term, within } from "@causeflow/regression";
import type { Family } from "./family.js";
import { byRow, type FittedMechanism, locationModel, type Prediction, predictions } from "./mechanism.js";

const SCORING_STEPS = 8;
/** Log odds go no further in a fit, as they would without end where a parent parts the levels cleanly. */
const MAX_LOG_ODDS = 8;
/** The weight of a row that an earlier choice has settled. Not zero, so that a group of such rows has a mean. */
const NO_WEIGHT = 1e-9;

/** The odds of stopping at `place`, among the rows that have come so far. */
function fitChoice(
  terms: Term[],
  places: Float64Array,
  place: number,
  { groups }: Family,
): { fit: Solution; information: number } {
  const logOdds = new Float64Array(places.length);
  for (let step = 1; ; step++) {
    const chances = logOdds.map(logistic);
    const weights = chances.map((chance, row) => (places[row] < place ? NO_WEIGHT : chance * (1 - chance)));
    const response = logOdds.map((own, row) =>
      places[row] < place ? 0 : own + (Number(places[row] === place) - chances[row]) / weights[row],
    );
    const fit = leastSquares({ terms, response, weights, groups, shrink: true, dispersion: 1 });
    if (step === SCORING_STEPS) return { fit, information: mean(weights) * weights.length };
    for (let row = 0; row < places.length; row++) {
      logOdds[row] = within(response[row] - fit.residuals[row], -MAX_LOG_ODDS, MAX_LOG_ODDS);
    }
  }
}

/**
 * Each choice has a uniform noise, of which a row's level tells only which side of the chance it fell. A counterfactual
 * takes one seeded value from that side.
 */
export function fitDiscrete(family: Family, ordered: boolean, seed: number): FittedMechanism {
  const { response, rows } = family;
  const seen = [...new Set(gather(response, rows))];
  const levels = ordered ? seen.sort((a, b) => a - b) : seen;
  const places = response.map((value) => (levels.includes(value) ? levels.indexOf(value) : Number.NaN));
  const model = locationModel(family);
  const random = createRandom(seed);
  const choices = levels.slice(1).map((_, place) => {
    const { fit, information } = fitChoice(model.terms, gather(places, rows), place, family);
    const logOdds = predictions(model, fit, family);
    const [best, shares] = [logOdds(), response.map(random.unit)];
    const noiseOf = byRow(family, family.parents, (x, row) => {
      const chance = logistic(best(x, row));
      const [low, high] = [place < places[row] ? chance : 0, place === places[row] ? chance : 1];
      return low + shares[row] * (high - low);
    });
    return { logOdds, noiseOf, information };
  });

  return {
    family,
    law(source) {
      const logOdds = choices.map((choice): Prediction => {
        // How common a level is matters to every change of its chance, and is uncertain too.
        const [drawn, shift] = [choice.logOdds(source), (source?.gaussian() ?? 0) / Math.sqrt(choice.information)];
        return (x, row) => drawn(x, row) + shift;
      });
      const meanOf = (measure: (level: number) => number, x: Float64Array, row?: number): number =>
        logOdds.reduceRight((later, odds, place) => {
          const chance = logistic(odds(x, row));
          return chance * measure(levels[place]) + (1 - chance) * later;
        }, measure(levels[choices.length]));
      return {
        expected: (row, x) => meanOf(Number, x, row),
        location: (x) => meanOf(Number, x),
        scale(x) {
          const center = meanOf(Number, x);
          return meanOf((level) => Math.abs(level - center), x);
        },
        counterfactual(row, x) {
          if (Number.isNaN(places[row])) return Number.NaN;
          const place = choices.findIndex(({ noiseOf }, at) => noiseOf(row) < logistic(logOdds[at](x, row)));
          return levels[place < 0 ? choices.length : place];
        },
      };
    },
  };
}
