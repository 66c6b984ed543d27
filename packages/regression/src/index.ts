export * from "./additive.js";
export {
  amongMissing,
  type Column,
  codesOf,
  indicatorsOf,
  isFixedWithin,
  onObserved,
  times,
  zeroFilled,
} from "./columns.js";
export { Design, fitLastColumn, type Groups, oneGroup, remaindersOf } from "./design.js";
export * from "./estimate.js";
export { type Block, type BlockTest, energyOf, Fit } from "./fit.js";
export * from "./least-squares.js";
export * from "./margin.js";
export { applied, diagonalOf, NormalEquations } from "./normal-equations.js";
export { bestOf, type Choice, eliminate, selectForward, testEach } from "./stepwise.js";
export { COST_PER_COLUMN, type Entrance, EXOTIC, type InputCost, Regression } from "./terms.js";
export * from "./two-stage.js";
