export { startWorker } from "./cluster/start-worker.js";
export type { ClusterWorker } from "./cluster/worker.js";
export { resultOf } from "./control.js";
export { discover, discover$, discoverCpdag, orient, orient$ } from "./discover.js";
export type { DiscoveryEvent, RunStage } from "./events.js";
export { type Explanation, explain } from "./explain.js";
export type { GraphInput } from "./given-graph.js";
export type { DiscoverOptions, OrientOptions, WorkerOptions } from "./options.js";
export type { CustomScorer, CustomTest } from "./search/types.js";
