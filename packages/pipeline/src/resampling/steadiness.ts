// Where the models misfit, many orders score alike, and the search ends in one of them by chance.

import { doubted, type Edge, isDirected } from "@causeflow/graph";
import type { Stage } from "@causeflow/stage";
import type { AuditedState } from "@causeflow/verdict";
import { Tally } from "./stability.js";
import { subsample, subsampleInputs } from "./subsample.js";

const RETRIES = 2;

function restsOnFits(edge: Edge): boolean {
  const { decided, basis } = edge.evidence;
  return isDirected(edge) && decided && basis !== "knowledge" && basis !== "intervention";
}

/** In such a table, a decided arrow must turn up again in each of a few subsamples. */
export const holdBackUnsteady: Stage<AuditedState> = {
  name: "steadiness",
  tasks: [subsample],
  applies: ({ audit, edges, links, settings, subsample: isSubsample }) =>
    (audit?.table.misfit ?? 0) > 0 &&
    !(isSubsample || links || settings.around || settings.scorer) &&
    edges.some(restsOnFits),
  async run(state, ask) {
    const holdingBack = (doubt: "stopped" | "unsteady", fails: (edge: Edge) => boolean): Edge[] =>
      state.edges.map((edge) => (restsOnFits(edge) && fails(edge) ? doubted(edge, doubt) : edge));
    ask.ifStopped(() => ({
      ...state,
      edges: holdingBack("stopped", () => true),
      undone: "The search had finished, but its arrows were not yet tried on subsamples.",
    }));
    const tally = new Tally();
    // Steadiness is a finding about the data, so the run's seed does not move it.
    const inputs = subsampleInputs({ ...state, settings: { ...state.settings, resamples: RETRIES, seed: 0 } });
    await ask.tasks(state.observed, subsample, inputs, (edges) => tally.add(edges));
    const isUnsteady = (edge: Edge): boolean => {
      const { link = 0, direction = 0 } = tally.annotate(edge).evidence.stability ?? {};
      return link * direction < 1;
    };
    return { ...state, edges: holdingBack("unsteady", isUnsteady) };
  },
};
