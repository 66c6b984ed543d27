// read -> prepare -> account for time, conditions and hidden factors
//      -> skeleton -> CPDAG -> orient -> refine -> confounded pairs -> effects -> resample -> DAG

import { estimateEdgeEffects } from "@causeflow/effects";
import { accountForConditions, predictShifts, rankByShifts, weighInterventions } from "@causeflow/experiments";
import {
  accountForCovariates,
  accountForFactors,
  accountForSampledFactors,
  discountCountingNoise,
} from "@causeflow/hidden";
import { addChangingLinks } from "@causeflow/questions";
import {
  findCpdag,
  findSkeleton,
  keepNeighbourhood,
  narrowToNeighbourhood,
  orientEdges,
  rankPairs,
  refineGraph,
} from "@causeflow/search";
import type { Stage } from "@causeflow/stage";
import { accountForTime, addLeads, rankEarlierValues } from "@causeflow/time";
import { auditArrows } from "@causeflow/verdict";
import { resample } from "./resampling/stage.js";
import { holdBackUnsteady } from "./resampling/steadiness.js";
import { settleGraph } from "./result/stage.js";

/** What links columns without an arrow between them. */
export const ACCOUNTING = [accountForTime, accountForConditions, accountForCovariates, accountForFactors];

/** A run, in order. The scheduler gives each stage the state that the one before it left. */
export const STAGES: readonly Stage[] = [
  ...ACCOUNTING,
  narrowToNeighbourhood,

  findSkeleton,
  findCpdag,
  orientEdges,
  refineGraph,
  auditArrows,
  discountCountingNoise,

  weighInterventions,
  addChangingLinks,
  addLeads,
  settleGraph,
  holdBackUnsteady,

  predictShifts,
  estimateEdgeEffects,
  keepNeighbourhood,
  resample,
];

/** A ranking of pairs, in place of a graph. */
export const RANKING_STAGES: readonly Stage[] = [
  ...ACCOUNTING.map((stage) => (stage === accountForFactors ? accountForSampledFactors : stage)),
  rankPairs,
  rankByShifts,
  rankEarlierValues,
];
