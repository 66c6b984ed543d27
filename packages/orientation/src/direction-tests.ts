// The direction tests, by name. A graph's open edges and a lone pair go through the same ones.
import { type DirectionSettings, shapesNetworks } from "./options.js";
import type { DirectionTest } from "./question.js";
import { type Contest, holdContests } from "./spline-contest.js";

/** Splines serve as the flow where they leave less dependence in the noise than this, and lead by these log odds. */
const FITTING_MISFIT = 5;
const CLEAR_LOG_ODDS = 2.7;

const isInDoubt = ({ misfit, logOdds }: Contest): boolean =>
  misfit > FITTING_MISFIT || Math.abs(logOdds) < CLEAR_LOG_ODDS;

/** The spline flows alone. They are quick enough to start the search for an order. */
export const bySplines: DirectionTest = (questions, { splines }) => holdContests(splines, questions);

/** The networks, or the mixtures, that the settings describe. Splines break the tie where an end is categorical. */
const byNetworks: DirectionTest = async (questions, tools) => {
  const verdicts = await tools.networks(questions);
  const rest = (
    await bySplines(
      questions.filter((_, at) => !verdicts[at]),
      tools,
    )
  ).values();
  return verdicts.map((verdict) => verdict ?? rest.next().value ?? { logOdds: 0, scores: [0, 0], rowsUsed: 0 });
};

/** A lone pair has nothing but its flows, so networks take over at the first doubt. In a graph they would move no probability. */
const splinesThenNetworks: DirectionTest = async (questions, tools) => {
  const contests = await holdContests(tools.splines, questions);
  const needed = contests.map((contest) => tools.dataset.variables.length === 2 && isInDoubt(contest));
  const rest = (await tools.networks(questions.filter((_, at) => needed[at]))).values();
  return contests.map((contest, at) => (needed[at] && rest.next().value) || contest);
};

const DIRECTION_TESTS: Record<DirectionSettings["method"], (settings: DirectionSettings) => DirectionTest> = {
  "carefl-h": (settings) => (shapesNetworks(settings) ? byNetworks : splinesThenNetworks),
  "carefl-m": () => byNetworks,
  "anm-mm": () => byNetworks,
};

export function directionTestOf(settings: DirectionSettings): DirectionTest {
  return DIRECTION_TESTS[settings.method](settings);
}

/** Whether the caller asked for a particular test, whose answer then stands. */
export function isChosenTest(settings: DirectionSettings): boolean {
  return settings.method !== "carefl-h" || shapesNetworks(settings);
}
