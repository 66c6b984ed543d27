import type { Dataset } from "@causeflow/core";
import type { Direction } from "@causeflow/graph";
import { type Arrow, type Knowledge, type Pdag, restrictKnowledge } from "@causeflow/graph";
import { Fits } from "@causeflow/mechanisms";
import type { DirectionQuestion, Verdict } from "@causeflow/orientation";
import type { Answer, Question } from "@causeflow/pc";
import { type Limits, type Propagator, Skeleton, type Tester } from "@causeflow/pc";
import type { ArrowEvidence } from "@causeflow/refinement";
import type { Ask, Premises, State } from "@causeflow/stage";
import { fit } from "./fit-tasks.js";
import { limitsOf } from "./limits.js";
import { createTester } from "./testers.js";

/** What the stages from the skeleton on work on together. Variables go by position in `dataset`. */
export interface Search {
  readonly dataset: Dataset;
  readonly knowledge: Knowledge;
  /** The links of a caller's graph, which take the place of PC's: none is added or dropped. */
  readonly given?: readonly Arrow[];
  readonly limits: Limits;
  readonly tester: Tester;
  readonly fits: Fits;
  readonly skeleton: Skeleton;
  /** The `pairKey` of each pair that refinement parted. */
  readonly partedByRefinement: Set<number>;
  /** By `pairKey`: the direction test's verdict on each edge that it was asked about, and what speaks for each refined arrow. */
  readonly verdicts: Map<number, Verdict & Pick<DirectionQuestion, "x">>;
  /** By `pairKey`: each link's latest test given its effect's other parents. */
  readonly survived: Map<number, Question & Answer>;
  evidence?: Map<number, ArrowEvidence>;
  /** By `pairKey`: the arrows of PC's own CPDAG. */
  byTests?: Map<number, Direction>;
  graph?: Pdag;
  propagator?: Propagator;
}

export interface SearchState extends State {
  /** By `testKey`: the tests of the final arrows that the search has made already. */
  tested?: ReadonlyMap<string, Answer>;
  search?: Search;
}

/** Knowledge of the state's nodes, by position among the variables of its data set. */
export function knowledgeAmong({ dataset, nodes, knowledge }: Premises): Knowledge {
  const positions = new Map(nodes.map((node, at) => [node.name, at]));
  return restrictKnowledge(
    knowledge,
    dataset.variables.map((variable) => positions.get(variable.name) ?? -1),
  );
}

export function startSearch(state: State, ask: Ask): Search {
  const { dataset, knowledge, links, settings } = state;
  const restricted = knowledgeAmong(state);
  const limits = limitsOf(dataset.variables.length, settings);
  return {
    dataset,
    knowledge: restricted,
    given: links && [
      ...restricted.required,
      ...knowledgeAmong({ ...state, knowledge: { ...knowledge, required: links } }).required,
    ],
    limits,
    tester: createTester(dataset, settings, ask, limits.alpha),
    fits: new Fits((questions) => ask.tasks(dataset, fit, questions), dataset),
    skeleton: new Skeleton(dataset.variables.length),
    partedByRefinement: new Set(),
    verdicts: new Map(),
    survived: new Map(),
  };
}

/** The search that an earlier stage began. */
export function searchOf({ search }: SearchState): Search {
  if (!search) throw new Error("The search has not begun.");
  return search;
}

export const testKey = ({ x, y, given }: Question): string => `${x} ${y} ${given}`;
