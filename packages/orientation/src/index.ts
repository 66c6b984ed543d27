export { directEdges } from "./direct-edges.js";
export { bySplines, directionTestOf, isChosenTest } from "./direction-tests.js";
export * from "./log-odds.js";
export { LEAST_ROWS } from "./network/compare.js";
export { flowLogOdds, type Gap, gapOf } from "./network/confidence.js";
export { judgeByNetworks } from "./network/judge.js";
export { compareMixtureDirections, mixtureSlope } from "./network/mixture.js";
export {
  type DirectionSettings,
  directionOptions,
  directionOptionsShape,
  type PairOptions,
  pairOptions,
} from "./options.js";
export { type FitOptions, fitDirection } from "./pair/fit-direction.js";
export type * from "./question.js";
export { type Contest, holdContests } from "./spline-contest.js";
