export { type Discovery, discoveryOn, type Oriented } from "./discover.js";
export { docketIn } from "./docket.js";
export { engineOn } from "./engine.js";
export { orientPair, type PairResult } from "./pair/orient-pair.js";
export { createJobRunner, inCallingThread, parseJob } from "./runner.js";
export { Scheduler } from "./scheduler.js";
