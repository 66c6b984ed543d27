export { type Experiment, ExperimentColumns, experimentOf } from "./experiment.js";
export { type Plan, planConditions, type Targets } from "./plan.js";
export { answerCause, answerFamily, type CauseAnswer, type FamilyAnswer } from "./questions.js";
export { rankByShifts } from "./rank.js";
export { fixedColumnsNotices, planNotice, reportConditions, targetNotices } from "./report.js";
export { accountForConditions, predictShifts, weighInterventions, withTargetsFile } from "./stages.js";
export { parseTargets } from "./targets-file.js";
export type { Prior } from "./verdict.js";
export { type Weighed, weigh } from "./weigh.js";
