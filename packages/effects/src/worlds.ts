// What the search accounted for before it looked for links, found again for a finished graph.

import type { Dataset } from "@causeflow/core";
import { accountForConditions } from "@causeflow/experiments";
import { NO_KNOWLEDGE } from "@causeflow/graph";
import { accountForCovariates, drawFactors, withGroups } from "@causeflow/hidden";
import { deriveSeed } from "@causeflow/numerics";
import type { Prepared } from "@causeflow/prepare";
import type { Engine, Stage } from "@causeflow/stage";
import { initialState, type Settings, type State } from "@causeflow/stage";
import { accountForTime } from "@causeflow/time";
import { onObservedRows, withContext } from "./context.js";
import type { Structure } from "./model/structure.js";

/** Each costs a fit of every mechanism. Fewer would leave the spread between them too uncertain. */
const FACTOR_DRAWS = 6;

/** The state of a run that has accounted for time, conditions, covariates and any hidden groups. */
export function accountedFor(
  engine: Engine,
  { dataset }: Prepared,
  columns: readonly string[],
  settings: Settings,
  { hasGroups, signal }: { hasGroups: boolean; signal?: AbortSignal },
): Promise<State> {
  const nodes = columns.map((name) => ({ name, column: name, lag: 0 }));
  const start = initialState({ dataset, nodes, knowledge: NO_KNOWLEDGE }, settings, []);
  const control = { emit: () => {}, halt: signal ?? new AbortController().signal };
  const groups: Stage = { name: "factors", applies: () => hasGroups, run: withGroups };
  return engine.run<State>([accountForTime, accountForConditions, accountForCovariates, groups], start, control);
}

/** The data set with each of several draws of the hidden factors, given the graph. Without factors, itself alone. */
export function withFactorDraws(dataset: Dataset, state: State, structure: Structure, factors: number): Dataset[] {
  if (factors === 0) return [dataset];
  const searched = state.dataset.variables.length;
  const parents = structure.presentParents.slice(0, searched).map((own) => own.filter((parent) => parent < searched));
  return Array.from({ length: FACTOR_DRAWS }, (_, draw) => {
    const drawn = drawFactors(state.dataset, parents, factors, deriveSeed(state.settings.seed, "factors", draw));
    return withContext(dataset, onObservedRows(drawn, state));
  });
}
