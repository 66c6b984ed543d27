export type { AuditedTable, Facts } from "./facts.js";
export { hiddenLogOdds } from "./pairs.js";
export { type AuditedState, auditArrows } from "./stage.js";
