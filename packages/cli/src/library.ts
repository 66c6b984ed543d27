export { InputError } from "@causeflow/core";
export {
  adjustedRandIndex,
  compareGraphs,
  type GraphComparison,
  type SimulateOptions,
  type Simulation,
  simulate,
} from "@causeflow/simulation";
