export { type Discovery, discoveryOn, type Oriented } from "./discover.js";
export { engineOn } from "./engine.js";
export { finalState } from "./final-state.js";
export { createJobRunner, inCallingThread, parseJob } from "./runner.js";
export { Scheduler } from "./scheduler.js";
