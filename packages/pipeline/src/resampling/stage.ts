import type { Notice } from "@causeflow/core";
import type { Stage, State } from "@causeflow/stage";
import { period, withPeriods } from "@causeflow/time";
import { filterByStability, Tally } from "./stability.js";
import { subsample, subsampleInputs } from "./subsample.js";

function withoutUnstable(state: State, minStability: number): State {
  const { kept, dropped } = filterByStability(state.edges, minStability);
  const unstable = dropped.map(({ source, target, evidence }) => ({
    pair: [source, target] as [string, string],
    link: evidence.stability?.link ?? 0,
  }));
  const notice: Notice = {
    code: "unstable-links",
    message: `Dropped ${dropped.length} of ${state.edges.length} links, found in a share of the subsamples below ${minStability}.`,
    columns: [...new Set(unstable.flatMap(({ pair }) => pair))].sort(),
  };
  return {
    ...state,
    edges: kept,
    attributes: { ...state.attributes, unstable },
    notices: dropped.length > 0 ? [...state.notices, notice] : state.notices,
  };
}

/** Repeats the run on subsamples, and gives each edge its frequencies. If stopped, it uses those that finished. */
export const resample: Stage = {
  name: "resample",
  tasks: [period, subsample],
  applies: ({ settings }) => Boolean(settings.resamples),
  async run(before, ask) {
    let state = before;
    const { resamples, minStability } = state.settings;
    const tally = new Tally();
    const annotated = (): State =>
      tally.subsamples > 0 ? { ...state, edges: state.edges.map((edge) => tally.annotate(edge)) } : state;
    const unfiltered = minStability === undefined ? "" : ", and --min-stability was not applied";
    ask.ifStopped(() => ({
      ...annotated(),
      undone: `The search had finished, but only ${tally.subsamples} of ${resamples} subsamples${unfiltered}.`,
    }));
    state = { ...state, edges: await withPeriods(state, ask) };
    await ask.tasks(state.observed, subsample, subsampleInputs(state), (edges) => tally.add(edges));
    return minStability === undefined ? annotated() : withoutUnstable(annotated(), minStability);
  },
};
