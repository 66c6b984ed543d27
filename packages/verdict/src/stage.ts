import type { Separation } from "@causeflow/core";
import type { Edge } from "@causeflow/graph";
import { byEnds, CONFOUNDED, isUndirected, pairName } from "@causeflow/graph";
import type { Stage } from "@causeflow/stage";
import { keepsLinks } from "@causeflow/stage";
import { arrange } from "./arrange.js";
import { docketOf } from "./cases.js";
import { edgesOf, stated } from "./evidence.js";
import type { Way } from "./weigh.js";
import { chanceOfWay, weigh } from "./weigh.js";

function separationOf(way: Way, stage: Separation["stage"]): Separation {
  const { record, edge } = way.asked;
  const pair = record.ends.toSorted() as [string, string];
  return { pair, given: [], pValue: edge.evidence.pValue ?? 1, stage, probability: stated(chanceOfWay(way)) };
}

/** Turns every pair's record into probabilities, and those into the graph. */
export const giveVerdict: Stage = {
  name: "verdict",
  async run(state) {
    const { refine, stopAfter, minProbability = 0 } = state.settings;
    const docket = docketOf(state);
    const weighing = await weigh(docket);
    const freedom = { links: !keepsLinks(state), directions: refine && !stopAfter };
    const { arrows, feedback, confounded, unlinked } = arrange(docket.cases, weighing.chances, freedom);
    const isLikely = (way: Way): boolean =>
      isUndirected(way.asked.edge) || !way.asked.allowed.unlinked || stated(chanceOfWay(way)) >= minProbability;
    const [shown, loops] = [arrows, feedback].map((ways) => edgesOf(ways.filter(isLikely), weighing));
    const pairs = confounded.map(
      ({ asked: { edge }, chance }): Edge => ({
        ...edge,
        marks: CONFOUNDED,
        evidence: { ...edge.evidence, probability: stated(chance) },
      }),
    );

    const linked = new Set([...shown, ...loops, ...pairs].map(({ source, target }) => pairName(source, target)));
    const isLinked = (ends: readonly string[]): boolean => linked.has(pairName(ends[0], ends[1]));
    const left = [
      ...unlinked.filter(({ asked }) => !asked.edge.missed).map((way) => separationOf(way, "verdict")),
      ...arrows.filter((way) => !isLikely(way)).map((way) => separationOf(way, "threshold")),
    ];
    const restated = new Set(left.map(({ pair }) => pairName(...pair)));
    const separations = [...state.separations.filter(({ pair }) => !restated.has(pairName(...pair))), ...left].filter(
      ({ pair }) => !isLinked(pair),
    );

    const closing = loops.map(({ source, target, evidence }) => ({ source, target, ...evidence }));
    return {
      ...state,
      edges: [...shown, ...pairs],
      separations,
      attributes: { ...state.attributes, ...(closing.length > 0 && { feedback: closing.sort(byEnds) }) },
    };
  },
};
