export { likelyNeighbours } from "./blankets.js";
export { CauseFeatures, closestCauses, creditsFor } from "./boosting.js";
export { climbFrom, climbLinear, type LinearGraph, withRestarts } from "./boss.js";
export { type ArrowEvidence, justifyArrows, logOddsInPlace } from "./evidence.js";
export { bestLinearGraph } from "./linear-order.js";
export { applyRefinement, redirect, refine } from "./refine.js";
