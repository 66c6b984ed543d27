// The public surface of the `causeflow` package, in Node and in browsers. docs/library.md describes it.

import { type Discovery, discoveryOn } from "@causeflow/pipeline";
import { HOST } from "./host.js";

export {
  type Basis,
  type CausalDag,
  type CausalGraph,
  type Doubt,
  type EdgeAttributes,
  type Factor,
  type Feedback,
  type GraphAttributes,
  InputError,
  type Notice,
  type NoticeCode,
  type Separation,
} from "@causeflow/core";
export {
  type AdjustmentOptions,
  adjustmentSets,
  collapseLags,
  dSeparated,
  type GraphInput,
  type RankedEdge,
} from "@causeflow/graph";
export { type Observations, type TestOptions, type TestResult, testIndependence } from "@causeflow/independence";
export type { LocationScale, NumberColumn } from "@causeflow/mechanisms";
export { clusterMechanisms, type Mechanism, type MechanismClusters, type MechanismOptions } from "@causeflow/mixtures";
export {
  type FitOptions,
  type Flow,
  fitDirection,
  type PairOptions,
} from "@causeflow/orientation";
export { type Oriented, orientPair, type PairResult } from "@causeflow/pipeline";
export {
  adjustedRandIndex,
  compareGraphs,
  compareRanking,
  type GraphComparison,
  type RankingComparison,
  type SimulateOptions,
  type Simulation,
  simulate,
} from "@causeflow/simulation";
export type {
  CustomScorer,
  CustomTest,
  DiscoverOptions,
  DiscoveryEvent,
  OrientOptions,
  Progress,
  RankOptions,
  WorkerOptions,
} from "@causeflow/stage";
export * from "./effects.js";
export * from "./files.js";
export { type ClusterWorker, startWorker } from "./host.js";
export * from "./outputs.js";
export * from "./questions.js";

export const { discover, discover$, discoverCpdag, orient, orient$, rankEdges }: Discovery = discoveryOn(HOST);
