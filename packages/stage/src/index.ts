export { whenAborted } from "./aborted.js";
export { type Control, EarlyStop, haltsOf, observeRun, resultOf } from "./control.js";
export type { CustomScorer, CustomTest } from "./custom.js";
export type { Engine } from "./engine.js";
export type { DiscoveryEvent, Progress, RunStage } from "./events.js";
export { type Executor, type Finished, forLatest, type Job, type Workload } from "./executor.js";
export type { ExecutorRequest, Host, Machine, Staffing } from "./host.js";
export { type Entry, type Measures, type PairRecord, prefixed, rounded, surpriseIn } from "./ledger.js";
export { type Levels, levelsOf } from "./levels.js";
export {
  type DiscoverOptions,
  discoverOptions,
  discoverOptionsShape,
  type OrientOptions,
  orientOptions,
  orientOptionsShape,
  type RankOptions,
  rankOptions,
  rankOptionsShape,
  repeatableOptions,
  type Settings,
  settingsIn,
  type TaskSettings,
  taskSettingsOf,
  taskSettingsShape,
  type WorkerOptions,
  workerOptions,
  workerOptionsShape,
} from "./options.js";
export type { Premises } from "./premises.js";
export {
  type Ask,
  type Findings,
  initialState,
  keepsLinks,
  type Stage,
  type StageEvent,
  type StageName,
  type State,
} from "./stage.js";
export { chunks, type TaskKind, taskKind, variable, variables, Workbench } from "./task.js";
