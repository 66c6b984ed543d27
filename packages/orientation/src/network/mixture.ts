import { CALIBRATION, MIN_ROWS } from "@causeflow/core";
import { hsic } from "@causeflow/independence";
import type { MechanismSettings } from "@causeflow/mixtures";
import { canonicalPoints, PAPER_ROWS, scoreByMixture, scoreByTheta } from "@causeflow/mixtures";
import { createRandom, deriveSeed } from "@causeflow/numerics";
import { LINK_LEVEL } from "./confidence.js";

export interface MixtureDirections {
  /** The scores of x -> y and of y -> x. The lower wins. */
  forward: number;
  backward: number;
  /** 0.5 to 1: how often such an answer proves right. */
  confidence: number;
  /** The rows that were fitted. */
  rowsUsed: number;
}

const PRESETS = {
  robust: { score: scoreByMixture, maxRows: 1000 },
  paper: { score: scoreByTheta, maxRows: PAPER_ROWS },
};

/** What turns the gap between the scores into log odds. */
export function mixtureSlope(preset: MechanismSettings["preset"], rows: number, fitted = CALIBRATION.mixtures): number {
  return preset === "paper" ? fitted.paper : Math.min(fitted.perRow * rows, fitted.perRootRow * Math.sqrt(rows));
}

/** Which of two complete columns is better explained as a mixture of mechanisms acting on the other. */
export function compareMixtureDirections(
  x: Float64Array,
  y: Float64Array,
  { preset, seed }: Pick<MechanismSettings, "preset" | "seed">,
): MixtureDirections {
  const { score, maxRows } = PRESETS[preset];
  const points = canonicalPoints(x, y, maxRows, seed);
  const rowsUsed = points.x.untied.length;
  if (points.isSymmetric) return { forward: 0, backward: 0, confidence: 0.5, rowsUsed };
  const [forward, backward] = [
    [points.x, points.y],
    [points.y, points.x],
  ].map(([cause, effect]) => score(cause, effect, createRandom(deriveSeed(seed, "mixture"))));
  const [cause, effect] = forward < backward ? [points.x, points.y] : [points.y, points.x];
  const linkOdds = LINK_LEVEL / hsic(cause.untied, effect.untied).pValue;
  const odds = Math.min(Math.exp(mixtureSlope(preset, rowsUsed) * Math.abs(forward - backward)), linkOdds);
  return { forward, backward, confidence: rowsUsed >= MIN_ROWS && odds > 1 ? 1 - 1 / (1 + odds) : 0.5, rowsUsed };
}
