import { ascending } from "@causeflow/pc";
import type { Fits } from "./fits.js";
import type { FitAnswer } from "./model/fit-family.js";

const T = (k: string, d: number): number => Number(process.env[k] ?? d);
/** Which way does the edge between x and y point, given the parents known so far? */
export interface DirectionQuestion {
  x: number;
  y: number;
  parentsOfX: readonly number[];
  parentsOfY: readonly number[];
}

/** For each question, the log odds that x causes y. */
export type EdgeScorer = (questions: readonly DirectionQuestion[]) => Promise<number[]>;

/** The log odds that the best possible evidence earns. */
const MAX_LOG_ODDS = 6;
/** An effect that is categorical or heavily tied has no location-scale model, so it only breaks ties. */
const COARSE_LOG_ODDS = 0.4;

/** Keeps the log odds of a certainty finite. */
const MAX_PROBABILITY = 1 - 1e-6;

export function logOddsOf(probability: number): number {
  const bounded = Math.min(MAX_PROBABILITY, Math.max(1 - MAX_PROBABILITY, probability));
  return Math.log(bounded / (1 - bounded));
}

/** Rises with the evidence, and levels off at `ceiling`. */
export function saturate(evidence: number, ceiling: number): number {
  return (ceiling * evidence) / Math.hypot(ceiling, evidence);
}

export function confidenceFrom(logOdds: number): number {
  return 1 / (1 + Math.exp(-Math.max(0, logOdds)));
}

/** The log odds that a lead in log-likelihood is right, given how badly the leading model fits. */
export function logOddsOfLead(lead: number, winner: readonly FitAnswer[]): number {
  const rows = Math.max(1, winner[0].rows);
  const misfit = winner.reduce((sum, fit) => sum + fit.misfit, 0);
  const noise = T("N0", 2) + T("N1", 0.08) * Math.sqrt(rows) + T("N2", 0.5) * misfit;
  return saturate(lead / noise, MAX_LOG_ODDS);
}

/**
 * CAREFL-H on spline flows: the direction wins whose noise shares less information with its causes. Both ends get all
 * the known parents, so that the direction is the models' only difference.
 */
export function splineScorer(fits: Fits): EdgeScorer {
  return async (questions) => {
    const rivals = questions.map(({ x, y, parentsOfX, parentsOfY }) => {
      const shared = ascending(new Set([...parentsOfX, ...parentsOfY]));
      return fits.onSharedRows(
        [
          [x, shared],
          [y, ascending([...shared, x])],
          [y, shared],
          [x, ascending([...shared, y])],
        ],
        true,
      );
    });
    await fits.load(rivals.flat());
    return rivals.map((asked) => {
      const [xAlone, yFromX, yAlone, xFromY] = asked.map((question) => fits.get(question));
      const lead = xAlone.gain + yFromX.gain - yAlone.gain - xFromY.gain;
      const logOdds = logOddsOfLead(lead, lead > 0 ? [xAlone, yFromX] : [yAlone, xFromY]);
      if (xAlone.coarse !== yAlone.coarse) return xAlone.coarse ? COARSE_LOG_ODDS : -COARSE_LOG_ODDS;
      return xAlone.coarse ? saturate(logOdds, COARSE_LOG_ODDS) : logOdds;
    });
  };
}
