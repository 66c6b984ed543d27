export type { Experiment } from "./experiment.js";
export { type Plan, planConditions, type Targets } from "./plan.js";
export { rankByShifts } from "./rank.js";
export { accountForConditions, predictShifts, weighInterventions, withTargetsFile } from "./stages.js";
export { parseTargets } from "./targets-file.js";
export type { Prior } from "./verdict.js";
export { weigh } from "./weigh.js";
