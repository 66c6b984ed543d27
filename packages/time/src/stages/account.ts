// Rows in time: the same-day search sees only what is new in each row, and the leads are added after it.

import type { Dataset } from "@causeflow/core";
import { noticeAbout } from "@causeflow/core";
import type { Knowledge } from "@causeflow/graph";
import { pairName } from "@causeflow/graph";
import type { Stage, State } from "@causeflow/stage";
import { seriesInFileOrder } from "../file-order.js";
import { unrelatedHeld } from "../held.js";
import { historyOf } from "../history.js";
import { toInnovations } from "../innovations.js";
import { findLevels } from "../levels.js";
import { accountForPanel } from "../panel.js";
import { Past } from "../past.js";
import type { TimedState } from "./model.js";
import { fitPast, presenceLevel } from "./model.js";
import { withLaggedNodes } from "./nodes.js";
import { fileOrderNotices, panelNotices, pastNotices } from "./notices.js";
import { candidateLeads, ownPast } from "./tasks.js";

const withStep = (dataset: Dataset, step: Float64Array): Dataset => ({
  ...dataset,
  design: { ...dataset.design, step },
});

/** The knowledge that these pairs of columns are not linked, unless the caller says that they are. */
function keptApart({ knowledge, nodes, links }: State, pairs: readonly string[][]): Knowledge {
  const apart = new Set(links ? [] : pairs.map(([a, b]) => pairName(a, b)));
  const pairOf = (source: number, target: number): string => pairName(nodes[source].name, nodes[target].name);
  for (const [source, target] of knowledge.required) apart.delete(pairOf(source, target));
  if (apart.size === 0) return knowledge;
  return {
    ...knowledge,
    forbids: (source, target) => knowledge.forbids(source, target) || apart.has(pairOf(source, target)),
  };
}

export const accountForTime: Stage<TimedState> = {
  name: "time",
  tasks: [ownPast, candidateLeads],
  applies: ({ dataset, settings, subsample }) => {
    // A caller's own test reads the caller's own rows, and has a past to be given only where there are lags.
    if (typeof settings.test === "function" && settings.lags === 0) return false;
    return Boolean(dataset.design?.step) || (!subsample && seriesInFileOrder(dataset).length > 0);
  },
  async run(state, ask) {
    const { step: dated, fileOrder } = state.dataset.design ?? {};
    const step = dated ?? fileOrder;
    if (!step) return state;
    const panel = accountForPanel(withStep(state.dataset, step), presenceLevel(state.dataset.variables.length));
    const fitted = await fitPast(historyOf(panel.dataset, step), state.settings, ask);
    const { history, equations, search, remainders } = fitted;
    const past = new Past(history);
    // With lags, a link in levels is a lead.
    const levels = state.settings.lags === 0 ? findLevels(past, remainders) : undefined;
    const { dataset, unaccounted } = toInnovations(panel.dataset, past, remainders, levels?.values);
    const notices = [
      ...state.notices,
      ...(dated ? [] : fileOrderNotices(seriesInFileOrder(state.dataset), Boolean(state.dataset.design?.time))),
      ...panelNotices(panel),
      ...pastNotices(fitted, unaccounted),
      ...noticeAbout(
        "levels",
        "Compared in levels, since they are tied to a series that wanders",
        [...(levels?.values.keys() ?? [])].sort(),
      ),
    ];
    const observed = dated ? state.observed : withStep(state.observed, step);
    const knowledge = keptApart(state, [...unrelatedHeld(history), ...(levels?.unrelated ?? [])]);
    return withLaggedNodes({ ...state, dataset, observed, notices, knowledge, time: { history, equations, search } });
  },
};
