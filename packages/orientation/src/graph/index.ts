export { logOddsOf } from "./confidence.js";
export * from "./direct-edges.js";
export * from "./edge-scorer.js";
export * from "./evidence.js";
export * from "./fits.js";
export { MAX_FIT_ROWS, ModelColumns } from "./model/columns.js";
export * from "./model/fit-family.js";
export * from "./refine.js";
