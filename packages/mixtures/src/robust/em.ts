// Expectation-maximization, in which each maximization is one step of Fisher scoring.
import { type Aim, fitFamily } from "./family.js";
import { explain, type Fit, type Freedom, type Mixture, type Problem } from "./model.js";
import { GAUSSIAN, learnLaw, type NoiseLaw } from "./noise-law.js";
import { stepScales } from "./scales.js";
import { fitShares } from "./shares.js";
import { FIRST_STIFFNESS, smooth } from "./smoother.js";

/** About how many parameters a learned law is worth. */
const LAW_PARAMETERS = 3.5;
/** EM has converged when PATIENCE steps in a row each gain less than TOLERANCE nats. */
const TOLERANCE = 0.02;
const PATIENCE = 3;

function assess({ design, y }: Problem, mixture: Mixture, freedom: Freedom): Fit {
  const { family, spread, shares, sharesCost } = mixture;
  const posterior = explain(mixture, design, y);
  const parameters = (freedom.scales ? shares.length - 1 : 0) + (freedom.law ? LAW_PARAMETERS : 0);
  const cost = family.cost + (spread?.cost ?? 0) + sharesCost + (parameters * Math.log(y.length)) / 2;
  return { mixture, posterior, freedom, evidence: posterior.logLikelihood - cost };
}

/** Under a Gaussian law, the targets are the rows' own effects. */
function aimCurves({ mixture, posterior }: Fit, law: NoiseLaw, scores: Float64Array[]): Aim[] {
  return posterior.memberships.map((membership, k) => {
    const [weights, targets] = [new Float64Array(membership.length), new Float64Array(membership.length)];
    const [height, score, level] = [posterior.heights[k], scores[k], Math.exp(mixture.logScales[k])];
    for (let row = 0; row < membership.length; row++) {
      const scale = level * posterior.stretch[row];
      weights[row] = (membership[row] * law.shiftInformation) / (scale * scale);
      targets[row] = height[row] + (law.stride * scale * score[row]) / law.shiftInformation;
    }
    return { weights, targets };
  });
}

function step(problem: Problem, fit: Fit): Fit {
  const { residuals, memberships } = fit.posterior;
  const law = fit.freedom.law ? learnLaw(residuals, memberships) : GAUSSIAN;
  const scores = law === GAUSSIAN ? residuals : residuals.map((list) => list.map(law.score));
  const mixture = {
    law,
    family: fitFamily(problem.spline, problem.design, aimCurves(fit, law, scores), fit.mixture.family),
    ...stepScales(problem, fit, law, scores),
    ...fitShares(memberships),
  };
  return assess(problem, mixture, fit.freedom);
}

/** The best fit met in at most `steps` steps from `start`, which may have been fitted to other rows. */
export function improve(problem: Problem, start: Fit, steps: number, freedom = start.freedom): Fit {
  let current = step(problem, assess(problem, start.mixture, freedom));
  let best = current;
  for (let done = 1, stalled = 0; done < steps && stalled < PATIENCE; done++) {
    const previous = current.evidence;
    current = step(problem, current);
    stalled = current.evidence > previous + TOLERANCE ? 0 : stalled + 1;
    if (current.evidence > best.evidence) best = current;
  }
  return best;
}

/** A Gaussian mixture whose curves pass through the rows that `memberships` gives them, with the spread of `like`. */
export function startFrom(problem: Problem, memberships: Float64Array[], logScale: number, like?: Fit): Fit {
  const { spline, design, y } = problem;
  const stiffness = Math.min(FIRST_STIFFNESS, like?.mixture.family.trendStiffness ?? FIRST_STIFFNESS);
  const precision = Math.exp(-2 * logScale);
  const curves = memberships.map((membership) => {
    const weights = membership.map((share, row) => (share * precision) / (like?.posterior.stretch[row] ?? 1) ** 2);
    return smooth(spline, design, weights, y, stiffness).coefficients;
  });
  const spread = like?.mixture.spread;
  const mixture = {
    family: { curves, trendStiffness: stiffness, deviationStiffness: stiffness, degrees: 0, cost: 0 },
    spread,
    law: GAUSSIAN,
    logScales: curves.map(() => logScale),
    ...fitShares(memberships),
  };
  return assess(problem, mixture, { spread: spread !== undefined });
}
