// From log-likelihoods to how often a direction proves right. docs/accuracy.md has the reliability table.
import { CALIBRATION, logistic } from "@causeflow/core";

/** The log odds that the best possible evidence earns. */
const MAX_LOG_ODDS = 6;
/** Keeps the log odds of a certainty finite. */
const MAX_PROBABILITY = 1 - 1e-6;
/** Up to these log odds a test has said nothing, and its arrow is only a tie-break. */
export const NO_EVIDENCE = 0.5;

/** These only rank arrows within the search. */
const STRUCTURE = { perNat: 0.08, ceiling: 4, halvingMisfit: 36 };

/** Rises with the evidence, and levels off at `ceiling`. */
export function saturate(evidence: number, ceiling: number): number {
  return (ceiling * evidence) / Math.hypot(ceiling, evidence);
}

export function logOddsOf(probability: number): number {
  const bounded = Math.min(MAX_PROBABILITY, Math.max(1 - MAX_PROBABILITY, probability));
  return Math.log(bounded / (1 - bounded));
}

export function confidenceFrom(logOdds: number): number {
  return logistic(Math.max(0, logOdds));
}

export function basisOfTest(logOdds: number): "direction-test" | "tie-break" {
  return logOdds > NO_EVIDENCE ? "direction-test" : "tie-break";
}

/** A lead in nats, and what is known of the leading model. */
export interface Lead {
  lead: number;
  rows: number;
  misfit: number;
}

/** The log odds that a lead from the shape of the noise is right. No model is exact, and its errors grow with all that it explains. */
export function logOddsOfLead(
  { lead, rows, misfit, explained }: Lead & { explained: number },
  fitted = CALIBRATION.spline,
): number {
  const { floor, perRootRow, perNatExplained, perMisfit } = fitted;
  return saturate(
    lead / (floor + perRootRow * Math.sqrt(rows) + perNatExplained * explained + perMisfit * misfit),
    MAX_LOG_ODDS,
  );
}

/**
 * The log odds from a lead that comes of needing fewer links. A reversal can always be mended by adding a link, so a
 * right collider leads by only that link's cost; the more rows, the less likely it is that such a link went unseen.
 */
export function logOddsOfStructure({ lead, rows, misfit }: Lead): number {
  const { perNat, ceiling, halvingMisfit } = STRUCTURE;
  return saturate(perNat * Math.log(Math.max(1, rows)) * lead, ceiling) / (1 + misfit / halvingMisfit);
}

export function combineLogOdds(first: number, second: number): number {
  return Math.min(MAX_LOG_ODDS, first + second);
}
