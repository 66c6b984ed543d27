export { clusterMechanisms, type Mechanism, type MechanismClusters } from "./cluster.js";
export { type MechanismOptions, type MechanismSettings, mechanismOptionsShape } from "./options.js";
export { PAPER_ROWS, scoreByTheta } from "./paper/preset.js";
export { canonicalPoints } from "./points.js";
export { scoreByMixture } from "./robust/preset.js";
