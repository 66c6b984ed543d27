export { flagsForCap } from "./address-space.js";
export { VERSION } from "./build.js";
export { startWorker } from "./cluster/start-worker.js";
export type { ClusterWorker } from "./cluster/worker.js";
export * from "./files/index.js";
export { NODE_HOST } from "./host.js";
export { replaceFile } from "./replace-file.js";
