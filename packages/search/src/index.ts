export { keepNeighbourhood, narrowToNeighbourhood } from "./around.js";
export { limitsOf } from "./limits.js";
export { highestFirst, rankAmong, rankPairs } from "./rank.js";
export { knowledgeAmong, type Search, type SearchState, searchOf, testKey } from "./search.js";
export { closeSearch, findCpdag, findSkeleton, orientEdges, refineGraph } from "./stages.js";
export { screen } from "./test-tasks.js";
export { createTester } from "./testers.js";
