export { keepNeighbourhood, narrowToNeighbourhood } from "./around.js";
export { rounded } from "./findings.js";
export { limitsOf } from "./limits.js";
export { highestFirst, rankAmong, rankPairs } from "./rank.js";
export { knowledgeAmong, type Search, type SearchState, searchOf } from "./search.js";
export { findCpdag, findSkeleton, orientEdges, refineGraph } from "./stages.js";
export { createTester } from "./testers.js";
