// Does a hidden cause explain a link better than its arrow does? If one does, the effect follows the cause's noise but
// not the cause's own parents, the two noises depend on each other, and neither direction fits much better.
import { CALIBRATION } from "@causeflow/core";

/** In standard errors, from `sharedNoise`. */
const DEPENDENT_NOISE = 2.5;
/** In nats a row: smaller leads than this are all alike. */
const LEAST_LEAD = 0.01;
/** In nats: the scale of a lead that comes of saving a link. */
const LINK_COST = 10;
/** A parent of the cause has not reached the effect above the first p-value, and has below the second. */
const UNREACHED = 0.02;
const REACHED = 0.001;

export interface PairFacts {
  sharedNoise: number | null;
  /** In nats, of the arrow over its reversal: from the shape of the noise, and from the links that it saves. */
  lead: number;
  structureLead: number;
  rows: number;
  /** For some parents of the cause: whether it is the effect's parent too, and the p-value of the two but for the cause. */
  reach: { parent: number; shared: boolean; pValue: number }[];
}

export function sharesNoise({ sharedNoise }: Pick<PairFacts, "sharedNoise">): boolean {
  return (sharedNoise ?? 0) > DEPENDENT_NOISE;
}

/** The parents whose arrow into the effect only cancels their path through the cause. */
export function cancelledParents({ reach }: PairFacts): PairFacts["reach"] {
  return reach.filter(({ shared, pValue }) => shared && pValue > UNREACHED);
}

export function logLeadOf({ lead, rows }: Pick<PairFacts, "lead" | "rows">): number {
  return Math.log(LEAST_LEAD + lead / Math.max(1, rows));
}

/**
 * The log odds of a hidden cause against an arrow. A small lead is a sign only beside the table's `usualLogLead`, since
 * linear Gaussian arrows have none either; and where the table misbehaves, so do the signs.
 */
export function hiddenLogOdds(
  facts: PairFacts,
  table: { usualLogLead: number; misfit: number; redundancy: number },
  fitted = CALIBRATION.hidden,
): number {
  const isReached = facts.reach.some(({ shared, pValue }) => !shared && pValue < REACHED);
  return (
    fitted.cancelled * Number(cancelledParents(facts).length > 0) +
    fitted.perSharedNoise * Math.asinh(facts.sharedNoise ?? 0) +
    fitted.perUsualLogLead * table.usualLogLead -
    fitted.perLogLead * logLeadOf(facts) -
    fitted.perLinkSaved * Math.asinh(facts.structureLead / LINK_COST) -
    fitted.reached * Number(isReached) -
    fitted.perMisbehaviour * (table.misfit + table.redundancy) -
    fitted.base
  );
}
