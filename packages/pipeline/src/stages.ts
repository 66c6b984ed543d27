// read -> prepare -> account for time, conditions and hidden factors
//      -> skeleton -> CPDAG -> orient -> refine -> measure -> verdict -> effects -> resample -> DAG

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
  closeSearch,
  findCpdag,
  findSkeleton,
  keepNeighbourhood,
  narrowToNeighbourhood,
  orientEdges,
  rankPairs,
  refineGraph,
} from "@causeflow/search";
import type { Stage } from "@causeflow/stage";
import { accountForTime, addLeads, rankEarlierValues, trimLags } from "@causeflow/time";
import { giveVerdict, measurePairs } from "@causeflow/verdict";

import { resample } from "./resampling/stage.js";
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
  closeSearch,
  discountCountingNoise,

  weighInterventions,
  addChangingLinks,
  measurePairs,
  addLeads,
  giveVerdict,
  trimLags,
  settleGraph,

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
