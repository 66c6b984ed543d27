// The direction test of a search: the one that the settings name, or the caller's own.
import { InputError } from "@causeflow/core";
import { pairKey } from "@causeflow/graph";
import { type DirectionQuestion, directionTestOf, logOddsOf, type Tools, type Verdict } from "@causeflow/orientation";
import type { Ask, CustomScorer, Settings } from "@causeflow/stage";
import { direction } from "./fit-tasks.js";
import type { Search } from "./search.js";

type Judge = (questions: readonly DirectionQuestion[]) => Promise<Verdict[]>;

function callersTest({ dataset }: Search, customScorer: CustomScorer, ask: Ask): Judge {
  const nameOf = (variable: number): string => dataset.variables[variable].name;
  return async (questions) => {
    if (questions.length === 0) return [];
    // The caller sees each pair in name order, whatever order the search keeps.
    const named = questions.map(({ x, y, parentsOfX, parentsOfY }) => {
      const ends = [[nameOf(x), parentsOfX] as const, [nameOf(y), parentsOfY] as const];
      const [first, second] = nameOf(x) < nameOf(y) ? ends : ends.reverse();
      return { x: first[0], y: second[0], parentsOfX: first[1].map(nameOf), parentsOfY: second[1].map(nameOf) };
    });
    await ask.pause();
    const answers = await customScorer(named);
    return named.map((question, index) => {
      const probability = answers?.[index];
      if (!(typeof probability === "number" && probability >= 0 && probability <= 1)) {
        throw new InputError(
          `The custom scorer gave ${probability} for ${JSON.stringify(question)}; it must be from 0 to 1.`,
        );
      }
      const sign = question.x === nameOf(questions[index].x) ? 1 : -1;
      return { logOdds: sign * logOddsOf(probability), scores: [0, 0], rowsUsed: dataset.rows };
    });
  };
}

export function toolsOf({ dataset, fits }: Search, ask: Ask): Tools {
  return { dataset, splines: fits, networks: (questions) => ask.tasks(dataset, direction, questions) };
}

/** The test that has the last word on open edges. The search keeps its latest verdict on each. */
export function finalTest(search: Search, settings: Settings, ask: Ask): Judge {
  const judge: Judge = settings.scorer
    ? callersTest(search, settings.scorer, ask)
    : (questions) => directionTestOf(settings)(questions, toolsOf(search, ask));
  return async (questions) => {
    const verdicts = await judge(questions);
    for (const [at, { x, y }] of questions.entries()) search.verdicts.set(pairKey(x, y), { ...verdicts[at], x });
    return verdicts;
  };
}
