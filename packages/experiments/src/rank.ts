import { logistic } from "@causeflow/core";
import type { RankedEdge } from "@causeflow/graph";
import { highestFirst, knowledgeAmong } from "@causeflow/search";
import type { Stage } from "@causeflow/stage";
import { type Move, moveOf, moversOf } from "./moves.js";
import type { ExperimentState } from "./stages.js";
import { CLEAR_SHIFT } from "./totals.js";
import { priorLinkOdds } from "./verdict.js";

/**
 * Puts first the pairs whose source's knock-out directly moves the target, and lowers those where it does not. A pair
 * whose source no condition names keeps its score.
 */
export const rankByShifts: Stage<ExperimentState> = {
  applies: ({ conditions }) => Boolean(conditions),
  async run(state, ask) {
    const { conditions, ranking = [] } = state;
    if (!conditions) return state;
    const { totals, experiment } = conditions;
    const names = experiment.variables.map(({ name }) => name);
    const positions = new Map(names.map((name, at) => [name, at]));
    const knowledge = knowledgeAmong({ ...state, dataset: experiment });
    const direct: Move[][] = [];
    for (const target of names.keys()) {
      await ask.pause();
      direct.push(moversOf(totals, target, knowledge).direct);
    }
    const causes = direct.map((moves) => moves.map(({ source }) => source));

    const best = ranking[0]?.score || 1;
    const rescored = (edge: RankedEdge): RankedEdge => {
      const [source, target] = [positions.get(edge.source), positions.get(edge.target)];
      const move = source !== undefined && target !== undefined && moveOf(totals, source, target, causes[target]);
      if (!move) return edge;
      const lift = logistic(move.gain + priorLinkOdds(names.length)) * (move.score / CLEAR_SHIFT);
      return { ...edge, score: 2 * logistic(move.gain) * edge.score + best * Math.log1p(lift) };
    };
    const keyOf = ({ source, target }: RankedEdge): string => JSON.stringify([source, target]);
    const moved = direct
      .flat()
      .map(({ source, target }) => ({ source: names[source], target: names[target], score: 0 }));
    const pairs = new Map([...moved, ...ranking].map((edge) => [keyOf(edge), edge]));
    return { ...state, ranking: highestFirst([...pairs.values()].map(rescored)) };
  },
};
