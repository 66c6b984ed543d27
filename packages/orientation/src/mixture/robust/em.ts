// Expectation-maximization, in which each maximization is one step of Fisher scoring.
import { mean } from "@causeflow/numerics";
import { explain, type Mixture, type Posterior } from "./model.js";
import { GAUSSIAN, learnLaw, type NoiseLaw } from "./noise-law.js";
import { type Curve, nextStiffness, smooth } from "./smoother.js";
import type { Design, Spline } from "./spline.js";

/** Standardized rows in ascending order of the cause, with their basis. */
export interface Problem {
  x: Float64Array;
  y: Float64Array;
  spline: Spline;
  design: Design;
}

/** What the noise may be, beyond Gaussian with one scale. */
export interface Freedom {
  /** The scale varies with the cause. */
  spread?: boolean;
  /** Each mechanism has its own scale. */
  scales?: boolean;
  /** The law is learned. */
  law?: boolean;
}

export interface Fit {
  mixture: Mixture;
  posterior: Posterior;
  freedom: Freedom;
  /** The log likelihood, less the cost of the model's freedom. */
  evidence: number;
}

/** Each mechanism's share is counted with this many extra rows, which steadies curves that overlap. */
const PRIOR_ROWS = 3;
/** Any more outliers than this must be explained by a mechanism or by the noise's tails. */
const MAX_OUTLIER_SHARE = 0.05;
const MIN_OUTLIER_SHARE = 1e-4;
/** Exact curves get this much noise, in standardized units, so that a spline's own error is not a finding. */
const MIN_LOG_SCALE = Math.log(0.015);
/** A scale changes at most e-fold in a step. */
const MAX_SCALE_STEP = 1;
/** Under a skewed law, steps in location and in scale overlap, so each goes only part of the way. */
const LEARNED_STEP = 0.6;
/** About how many parameters a learned law is worth. */
const LAW_PARAMETERS = 3;
/** EM has converged when PATIENCE steps gain less than TOLERANCE nats. */
const TOLERANCE = 0.02;
const PATIENCE = 3;
const FIRST_STIFFNESS = 10;

const sum = (values: ArrayLike<number>): number => mean(values) * values.length;

function assess({ design, y }: Problem, mixture: Mixture, freedom: Freedom): Fit {
  const { curves, spread, shares } = mixture;
  const posterior = explain(mixture, design, y);
  const parameters = (curves.length - 1) * (freedom.scales ? 2 : 1) + (freedom.law ? LAW_PARAMETERS : 0);
  const imbalance = -PRIOR_ROWS * sum(shares.map((share) => Math.log(share * shares.length)));
  const cost =
    sum(curves.map((curve) => curve.cost)) + (spread?.cost ?? 0) + (parameters * Math.log(y.length)) / 2 + imbalance;
  return { mixture, posterior, freedom, evidence: posterior.logLikelihood - cost };
}

function sharesOf(memberships: Float64Array[]): Pick<Mixture, "shares" | "outlierShare"> {
  const counts = memberships.map(sum);
  const explained = sum(counts);
  return {
    shares: counts.map((count) => (count + PRIOR_ROWS) / (explained + PRIOR_ROWS * counts.length)),
    outlierShare: Math.max(MIN_OUTLIER_SHARE, Math.min(MAX_OUTLIER_SHARE, 1 - explained / memberships[0].length)),
  };
}

function stepCurves({ spline, design }: Problem, fit: Fit, law: NoiseLaw, scores: Float64Array[]): Curve[] {
  const { mixture, posterior } = fit;
  const stiffness = nextStiffness(mixture.curves);
  const reach = (law === GAUSSIAN ? 1 : LEARNED_STEP) / law.shiftInformation;
  return posterior.memberships.map((membership, k) => {
    const [weights, targets] = [new Float64Array(membership.length), new Float64Array(membership.length)];
    const [height, score, level] = [posterior.heights[k], scores[k], Math.exp(mixture.logScales[k])];
    for (let row = 0; row < membership.length; row++) {
      const scale = level * posterior.stretch[row];
      weights[row] = (membership[row] / (reach * scale * scale)) * (law === GAUSSIAN ? 1 : LEARNED_STEP);
      targets[row] = height[row] + reach * scale * score[row];
    }
    return smooth(spline, design, weights, targets, stiffness);
  });
}

function stepScales({ spline, design, y }: Problem, fit: Fit, law: NoiseLaw, scores: Float64Array[]) {
  const { mixture, posterior, freedom } = fit;
  // Fitted curves lie closer to the rows than the true ones do.
  const optimism = 1 / Math.max(0.5, 1 - sum(mixture.curves.map((curve) => curve.degrees)) / y.length);
  const [weights, pulls] = [new Float64Array(y.length), new Float64Array(y.length)];
  const gradients = posterior.memberships.map((membership, k) => {
    const [residual, score] = [posterior.residuals[k], scores[k]];
    let gradient = 0;
    for (let row = 0; row < y.length; row++) {
      const pull = membership[row] * (optimism * residual[row] * score[row] - 1);
      weights[row] += membership[row] * law.scaleInformation;
      pulls[row] += pull;
      gradient += pull;
    }
    return gradient;
  });
  const reach = law === GAUSSIAN ? 1 : LEARNED_STEP;
  const common = sum(gradients) / (sum(weights) + 1);
  const logScales = mixture.logScales.map((logScale, k) => {
    const step = freedom.scales ? gradients[k] / (sum(posterior.memberships[k]) * law.scaleInformation + 1) : common;
    return Math.max(MIN_LOG_SCALE, logScale + Math.min(MAX_SCALE_STEP, reach * step));
  });
  if (!freedom.spread) return { logScales };
  const floor = MIN_LOG_SCALE - Math.min(...logScales);
  const targets = pulls.map((pull, row) => {
    const step = Math.min(8, reach * (pull / (weights[row] + 1e-9) - common));
    return Math.max(floor - 0.5, Math.log(posterior.stretch[row]) + step);
  });
  const stiffness = mixture.spread ? nextStiffness([mixture.spread]) : FIRST_STIFFNESS;
  return { logScales, spread: smooth(spline, design, weights, targets, stiffness) };
}

function step(problem: Problem, fit: Fit): Fit {
  const { residuals, memberships } = fit.posterior;
  const law = fit.freedom.law ? learnLaw(residuals, memberships) : GAUSSIAN;
  const scores = law === GAUSSIAN ? residuals : residuals.map((list) => list.map(law.score));
  const mixture = {
    law,
    curves: stepCurves(problem, fit, law, scores),
    ...stepScales(problem, fit, law, scores),
    ...sharesOf(memberships),
  };
  return assess(problem, mixture, fit.freedom);
}

/** The best fit met in at most `steps` steps. `freedom` includes all that `start` already has. */
export function improve(problem: Problem, start: Fit, steps: number, freedom = start.freedom): Fit {
  let current = assess(problem, start.mixture, freedom);
  let best = current;
  for (let done = 0, stalled = 0; done < steps && stalled < PATIENCE; done++) {
    const previous = current.evidence;
    current = step(problem, current);
    stalled = current.evidence > previous + TOLERANCE ? 0 : stalled + 1;
    if (current.evidence > best.evidence) best = current;
  }
  return best;
}

/** A Gaussian mixture whose curves pass through the rows that `memberships` gives them. */
export function startFrom(problem: Problem, memberships: Float64Array[], logScale: number, like?: Fit): Fit {
  const { spline, design, y } = problem;
  const stiffness = like ? nextStiffness(like.mixture.curves) : FIRST_STIFFNESS;
  const precision = Math.exp(-2 * logScale);
  const curves = memberships.map((membership) => {
    const weights = membership.map((share, row) => (share * precision) / (like?.posterior.stretch[row] ?? 1) ** 2);
    return smooth(spline, design, weights, y, stiffness);
  });
  const spread = like?.mixture.spread;
  const mixture = { curves, spread, law: GAUSSIAN, logScales: curves.map(() => logScale), ...sharesOf(memberships) };
  return assess(problem, mixture, { spread: spread !== undefined });
}
