// How far each term is shrunk: the penalties that maximize the marginal likelihood, by MacKay's (1992) updates.
import { sum } from "@causeflow/core";
import { startsOf, type Term } from "./additive.js";
import { withRidge } from "./design.js";
import { diagonalOf, type NormalEquations } from "./normal-equations.js";

const UPDATES = 16;
/** A term under this many times the penalty that would halve it is as good as gone. */
const MAX_PENALTY = 1e4;
/** Intervals allow for this many times the prior variance that was estimated, which is itself uncertain. */
const PRIOR_MARGIN = 2;
/** The share of the response's energy below which single-precision products say nothing. */
const LEAST_RESIDUAL = 1e-7;

interface Total {
  /** The response's product with itself. */
  energy: number;
  /** The rows, less the intercepts. */
  degrees: number;
}

export interface Penalties {
  /** For each column, in the estimate. */
  fitting: Float64Array;
  /**
   * In the covariance. They never rule out a bend as large as the sampling error, as the fitted ones do when a curve
   * looks straight, so that intervals count the bias of smoothing.
   */
  doubting: Float64Array;
}

/** `dispersion` is the variance of the weighted noise, if it is known. */
export function choosePenalties(
  terms: readonly Term[],
  equations: NormalEquations,
  { energy, degrees }: Total,
  dispersion?: number,
): Penalties {
  const starts = startsOf(terms);
  const priors = terms.flatMap((term) => term.priors);
  const shrunk = terms.map((term, at) =>
    term.priors.flatMap((prior, column) => (prior < Infinity ? starts[at] + column : [])),
  );
  const energies = diagonalOf(equations.products);
  const halving = shrunk.map(([first]) => energies[first] || 1);
  const byColumn = (strengths: number[]): Float64Array => {
    const penalties = new Float64Array(priors.length);
    for (const [at, columns] of shrunk.entries()) for (const k of columns) penalties[k] = strengths[at] / priors[k];
    return penalties;
  };
  let strengths = halving.map((strength) => strength / degrees);
  for (let update = 0; update < UPDATES; update++) {
    const penalties = withRidge(equations, byColumn(strengths));
    const { coefficients, inverse } = equations.solve(penalties);
    const used = diagonalOf(inverse).map((variance, k) => Math.max(0, 1 - penalties[k] * variance));
    const residual = energy - equations.explained(coefficients);
    const left = Math.max(1, degrees - sum(used));
    const noise = dispersion ?? Math.max(residual, LEAST_RESIDUAL * energy) / left;
    strengths = shrunk.map((columns, at) => {
      const size = columns.reduce((sum, k) => sum + coefficients[k] ** 2 / priors[k], 0);
      const freedom = columns.reduce((sum, k) => sum + used[k], 0);
      return Math.min(MAX_PENALTY * halving[at], (noise * freedom) / size || Infinity);
    });
  }
  return {
    fitting: byColumn(strengths),
    doubting: byColumn(strengths.map((strength, at) => Math.min(strength / PRIOR_MARGIN, halving[at]))),
  };
}
