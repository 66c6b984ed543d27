export { compareGraphs, type GraphComparison } from "./compare.js";
export { compareRanking, type RankingComparison } from "./compare-ranking.js";
export { drawOne, drawPoisson } from "./draws.js";
export { MIXTURE_MODELS, NOISE_LAWS, PAIR_MODELS, type SimulateOptions, simulateOptionsShape } from "./options.js";
export { adjustedRandIndex } from "./rand-index.js";
export { type Simulation, simulate } from "./simulate.js";
