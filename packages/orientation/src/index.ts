export type { LocationScale } from "./flow/fit.js";
export * from "./options.js";
export { compareDirections, type DirectionComparison } from "./pair/compare.js";
export type { NumberColumn } from "./pair/complete-rows.js";
export * from "./pair/fit-direction.js";
export * from "./pair/orient-pair.js";
export type { EdgeColumns } from "./pair/sample.js";
