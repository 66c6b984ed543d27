// Rows in time: the same-day search sees only what is new in each row, and the leads are added after it.

import type { Dataset } from "@causeflow/core";
import type { Stage } from "@causeflow/stage";
import { seriesInFileOrder } from "../file-order.js";
import { historyOf } from "../history.js";
import { toInnovations } from "../innovations.js";
import { accountForPanel } from "../panel.js";
import { Past } from "../past.js";
import type { TimedState } from "./model.js";
import { fitPast, presenceLevel } from "./model.js";
import { withLaggedNodes } from "./nodes.js";
import { fileOrderNotices, panelNotices, pastNotices } from "./notices.js";
import { candidateLeads, ownPast } from "./tasks.js";

export { addLeads } from "./leads.js";

const withStep = (dataset: Dataset, step: Float64Array): Dataset => ({
  ...dataset,
  design: { ...dataset.design, step },
});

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
    const { dataset, unaccounted } = toInnovations(panel.dataset, new Past(history), remainders);
    const notices = [
      ...state.notices,
      ...(dated ? [] : fileOrderNotices(seriesInFileOrder(state.dataset))),
      ...panelNotices(panel),
      ...pastNotices(fitted, unaccounted),
    ];
    const observed = dated ? state.observed : withStep(state.observed, step);
    return withLaggedNodes({ ...state, dataset, observed, notices, time: { history, equations, search } });
  },
};
