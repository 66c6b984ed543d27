import type { Basis, Dataset, GraphAttributes, NodeAttributes, Notice, Separation } from "@causeflow/core";
import type { Edge, RankedEdge } from "@causeflow/graph";
import { Ledger } from "./ledger.js";
import type { Levels } from "./levels.js";
import type { Settings } from "./options.js";
import type { Premises } from "./premises.js";
import type { TaskKind } from "./task.js";

export type StageName =
  | "time"
  | "conditions"
  | "factors"
  | "around"
  | "rank"
  | "skeleton"
  | "cpdag"
  | "orient"
  | "refine"
  | "interventions"
  | "measure"
  | "leads"
  | "effects"
  | "verdict"
  | "contrast"
  | "check"
  | "resample";

/** What a run knows, by variable name. */
export interface Findings {
  kind: "dag" | "cpdag";
  edges: Edge[];
  separations: Separation[];
  notices: Notice[];
}

/** A partial result. Its `dataset` is what the search sees: a stage that accounts for something replaces it. */
export interface State extends Premises, Findings {
  settings: Settings;
  /** The data set as it was prepared. */
  observed: Dataset;
  ledger: Ledger;
  /** Further attributes of the result. */
  attributes: Partial<GraphAttributes>;
  /** Further attributes of its nodes. */
  nodeAttributes?: ReadonlyMap<string, NodeAttributes>;
  /** What the codes of the categorical variables stand for. */
  levels?: ReadonlyMap<string, Levels>;
  /** The nodes of the result, if they are not all. */
  shown?: ReadonlySet<string>;
  ranking?: RankedEdge[];
  /** True in a run on some of the rows, of which only the edges are wanted. */
  subsample?: boolean;
  /** What a stop at this point leaves undone, if it is not the search itself. */
  undone?: string;
}

export type StageEvent =
  | { type: "edge-removed"; pair: [string, string]; given: string[]; pValue: number }
  | { type: "edge-directed"; source: string; target: string; basis: Basis; confidence: number }
  | { type: "cpdag"; state: State };

/** The scheduler, as a stage sees it. */
export interface Ask {
  /** Resolves to one answer for each task, in order. It rejects to stop the run. */
  tasks<Input extends object, Output>(
    dataset: Dataset,
    kind: TaskKind<Input, Output>,
    inputs: readonly Input[],
    onAnswer?: (answer: Output) => void,
  ): Promise<Output[]>;
  /** Lets timers fire if they are due, and rejects if the run is halted. */
  pause(): Promise<void>;
  emit(event: StageEvent): void;
  /** Says how to make the state so far, should the run be stopped within this stage. */
  ifStopped(soFar: () => State): void;
}

/** `Own` is the state with what a package keeps there for its later stages. */
export interface Stage<Own extends State = State> {
  /** What the progress events call it. A stage without a name asks for no tasks. */
  name?: StageName;
  /** The kinds of task that it is the first to ask for. */
  tasks?: readonly TaskKind[];
  /** By default, always. */
  applies?(state: Own): boolean;
  run(state: Own, ask: Ask): Own | Promise<Own>;
}

export function initialState(premises: Premises, settings: Settings, notices: Notice[]): State {
  const nothing = { edges: [], separations: [], attributes: {}, ledger: new Ledger() };
  return { ...premises, ...nothing, settings, notices, observed: premises.dataset, kind: "cpdag" };
}

/** Whether the links are the caller's, or the plain answer of the tests: none is then added or left out. */
export function keepsLinks({ links, settings }: Pick<State, "links" | "settings">): boolean {
  return Boolean(links || settings.stopAfter) || !settings.refine || typeof settings.test === "function";
}
