import type { Variable } from "@causeflow/core";
import { laggedName, possibleCauses } from "@causeflow/graph";
import { knowledgeAmong, rankAmong } from "@causeflow/search";
import type { Stage } from "@causeflow/stage";
import { Past } from "../past.js";
import type { TimedState } from "./model.js";
import { candidateDepth, withDepth } from "./nodes.js";

/** Adds to a ranking each series' earlier values, as causes of what the others' own pasts did not foretell. */
export const rankEarlierValues: Stage<TimedState> = {
  name: "leads",
  applies: ({ time, settings }) => Boolean(time) && settings.lags !== 0,
  async run(state, ask) {
    if (!state.time) return state;
    const { history, equations } = state.time;
    const { rows, variables: series } = history;
    const { lags } = state.settings;
    const depth = lags === "auto" ? Math.max(1, candidateDepth(state)) : lags;
    const past = new Past(history);
    const present = series.map(({ name, kind, values }): Variable => ({ name, kind, values }));
    for (const { effect, terms, ...rest } of equations.filter(({ effect }) => series[effect].nature === "smooth")) {
      await ask.pause();
      const own = { ...rest, effect, terms: terms.filter(({ source }) => source === effect) };
      present[effect] = { ...present[effect], values: past.shocksOf(own) };
    }
    const earlier = (lag: number): Variable[] =>
      series.map(({ name, kind, values }) => ({
        name: laggedName(name, lag),
        kind,
        values: past.timeline.shifted(values, lag),
      }));
    const variables = [...present, ...Array.from({ length: depth }, (_, at) => earlier(at + 1)).flat()];
    const deep = withDepth(state, depth);
    const knowledge = knowledgeAmong({ ...deep, dataset: { rows, variables } });
    return rankAmong(state, ask, {
      dataset: { rows, variables },
      effects: [...series.keys()],
      causes: possibleCauses(knowledge, variables.length).filter((cause) => cause >= series.length),
      forbids: (cause, effect) => cause % series.length === effect || knowledge.forbids(cause, effect),
    });
  },
};
