// The public surface of the `causeflow` package. docs/library.md describes it.
export {
  type Basis,
  type CausalDag,
  type CausalGraph,
  type EdgeAttributes,
  type GraphAttributes,
  InputError,
  type Notice,
  type Separation,
} from "@causeflow/core";
export {
  type AnyGraph,
  FORMATS,
  type Format,
  formatOfPath,
  type NamedColumn,
  type PictureFormat,
  parseGraph,
  type RenderOptions,
  readGraph,
  render,
  renderMechanisms,
  renderPair,
  toDot,
} from "@causeflow/export";
export { type Observations, type TestOptions, type TestResult, testIndependence } from "@causeflow/independence";
export {
  clusterMechanisms,
  type FitOptions,
  fitDirection,
  type LocationScale,
  type Mechanism,
  type MechanismClusters,
  type MechanismOptions,
  type NumberColumn,
  orientPair,
  type PairOptions,
  type PairResult,
} from "@causeflow/orientation";
export {
  type ClusterWorker,
  type CustomScorer,
  type CustomTest,
  type DiscoverOptions,
  type DiscoveryEvent,
  discover,
  discover$,
  discoverCpdag,
  type Explanation,
  explain,
  type GraphInput,
  type OrientOptions,
  orient,
  orient$,
  startWorker,
  type WorkerOptions,
} from "@causeflow/pipeline";
export {
  adjustedRandIndex,
  compareGraphs,
  type GraphComparison,
  type SimulateOptions,
  type Simulation,
  simulate,
} from "@causeflow/simulation";
export { type Column, type Data, type PrepareOptions, type ReadOptions, readTable, Table } from "@causeflow/table";
