// The lagged copies: nodes that have no column of their own.

import { InputError, quoted } from "@causeflow/core";
import type { Knowledge } from "@causeflow/graph";
import { type Arrow, compileKnowledge, laggedName, type TimedNode } from "@causeflow/graph";
import type { CustomTest } from "@causeflow/stage";
import type { TimedState } from "./model.js";

/** Knowledge of the present holds at every lag, but a required arrow is drawn once, where it ends today. */
function withoutShiftedArrows(state: TimedState): TimedState {
  const { nodes, knowledge, links } = state;
  if (links) return state;
  const shapeOf = ([from, to]: Arrow): string =>
    JSON.stringify([nodes[from].column, nodes[to].column, nodes[from].lag - nodes[to].lag]);
  const present = new Set(knowledge.required.filter(([, to]) => nodes[to].lag === 0).map(shapeOf));
  const required = knowledge.required.filter((arrow) => nodes[arrow[1]].lag === 0 || !present.has(shapeOf(arrow)));
  return { ...state, knowledge: { ...knowledge, required } };
}

/** The state with a node for each column at each lag up to `depth`. Earlier nodes keep their positions. */
export function withDepth(state: TimedState, depth: number): TimedState {
  const known = new Map(state.nodes.map((node) => [node.name, node]));
  const added: TimedNode[] = [];
  for (const { column } of state.nodes.filter((node) => node.lag === 0)) {
    for (let lag = 1; lag <= depth; lag++) {
      const name = laggedName(column, lag);
      if (known.get(name)?.lag === 0) {
        throw new InputError(
          `--lags would add a column ${quoted(name)}, which the table has. Leave it out with --exclude.`,
        );
      }
      if (!known.has(name)) added.push({ name, column, lag });
    }
  }
  if (added.length === 0 || state.links) return withoutShiftedArrows(state);
  const nodes = [...state.nodes, ...added];
  const [before, compiled] = [state.knowledge, compileKnowledge(state.settings, nodes)];
  const isNew = (arrow: Arrow): boolean => Math.max(...arrow) >= state.nodes.length;
  // What is known of the earlier nodes may have come from the table as well as from the settings.
  const knowledge: Knowledge = {
    ...compiled,
    required: [...before.required, ...compiled.required.filter(isNew)],
    forbids: (source, target) => (isNew([source, target]) ? compiled : before).forbids(source, target),
  };
  return withoutShiftedArrows({ ...state, nodes, knowledge });
}

/** The deepest lag at which any series has a candidate lead. */
export function candidateDepth({ time }: TimedState): number {
  const lags = time?.equations.flatMap(({ terms }) => terms.map(({ lag }) => lag)) ?? [];
  return Math.min(time?.search.depth ?? 0, Math.max(0, ...new Set(lags)));
}

/** Readies the premises for the same-day search. A caller's own test is given the whole past in every question. */
export function withLaggedNodes(before: TimedState): TimedState {
  const { test, lags } = before.settings;
  if (typeof test !== "function") return withoutShiftedArrows(before);
  const state = withDepth(before, lags === "auto" ? Math.max(1, candidateDepth(before)) : 0);
  const analysed = new Set(state.dataset.variables.map(({ name }) => name));
  const past = state.nodes.filter(({ lag, column }) => lag > 0 && analysed.has(column)).map(({ name }) => name);
  const givenThePast: CustomTest = (questions) =>
    test(questions.map(({ x, y, given }) => ({ x, y, given: [...given, ...past.filter((name) => name !== x)] })));
  return { ...state, settings: { ...state.settings, test: givenThePast } };
}
