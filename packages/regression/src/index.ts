export {
  amongMissing,
  type Column,
  codesOf,
  indicatorsOf,
  isFixedWithin,
  observedOf,
  onObserved,
  times,
  zeroFilled,
} from "./columns.js";
export { type Block, type BlockTest, energyOf, Fit } from "./fit.js";
export { bestOf, type Choice, eliminate, selectForward, testEach } from "./stepwise.js";
export { COST_PER_COLUMN, type InputCost, Regression } from "./terms.js";
