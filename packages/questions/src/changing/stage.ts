// A link whose sign changes with the period or the season cancels in the pooled rows, and no test of the search sees it.

import { gather, listed, quoted } from "@causeflow/core";
import type { Arrow, Edge } from "@causeflow/graph";
import { DIRECTED, isDirected, pairName, reachable, relativesOf, TIE_BREAK } from "@causeflow/graph";
import { chiSquareTail, normalScores, standardize, withPanels } from "@causeflow/numerics";
import type { Block } from "@causeflow/regression";
import { Fit, onObserved } from "@causeflow/regression";
import { limitsOf } from "@causeflow/search";
import type { Stage, State } from "@causeflow/stage";
import { rounded, surpriseIn } from "@causeflow/stage";
import { pValueOf } from "../significance.js";
import type { Flip } from "./flips.js";
import { findFlips, LEAST_DEVIATE } from "./flips.js";

/** The work grows with the square of the series, and among more than this few flips could stand out. */
const MOST_SERIES = 400;
const LEAST_ROWS = 80;
const MOST_NEIGHBOURS = 12;

/** The partial correlation over both sides, if they still differ in sign with the `held` columns fixed in each. */
function confirmed(
  { x, y, sides }: Flip,
  columns: readonly Float64Array[],
  held: readonly Float64Array[],
): { pValue: number; strength: number; rows: number } | undefined {
  const tests = sides.map((rows) =>
    withPanels(() => {
      const blockOf = (own: readonly Float64Array[]): Block => ({ columns: own.map((column) => gather(column, rows)) });
      const cause = blockOf([columns[x]]);
      const fit = Fit.of(gather(columns[y], rows), undefined, [cause]).with([blockOf(held)]);
      return { ...fit.test(cause), rows: fit.rows.length };
    }),
  );
  if (tests[0].sign === tests[1].sign || tests.some(({ pValue }) => pValue > pValueOf(LEAST_DEVIATE))) return undefined;
  const rows = tests[0].rows + tests[1].rows;
  const strength = Math.sqrt(tests.reduce((sum, test) => sum + (test.rows / rows) * test.strength ** 2, 0));
  return { pValue: chiSquareTail(2 * (tests[0].surprise + tests[1].surprise), 4), strength, rows };
}

/** A direction that the knowledge allows and that closes no cycle, if there is one. */
function directionOf(
  pair: [string, string],
  edges: readonly Edge[],
  { nodes, knowledge }: State,
): [string, string] | undefined {
  const positions = new Map(nodes.map(({ name }, at) => [name, at]));
  const arrowOf = (source: string, target: string): Arrow => [positions.get(source) ?? -1, positions.get(target) ?? -1];
  const { children } = relativesOf(
    nodes.length,
    edges.filter(isDirected).map(({ source, target }) => arrowOf(source, target)),
  );
  return [pair, pair.toReversed() as typeof pair].find((ends) => {
    const [source, target] = arrowOf(...ends);
    return !knowledge.forbids(source, target) && !reachable(children, target).has(source);
  });
}

export const addChangingLinks: Stage = {
  applies: ({ dataset: { design, rows, variables }, links, settings }) =>
    Boolean(design?.step) &&
    rows >= LEAST_ROWS &&
    variables.length <= MOST_SERIES &&
    !links &&
    !settings.stopAfter &&
    typeof settings.test !== "function",
  async run(state, ask) {
    const { variables, context = [], design: { time, step } = {} } = state.dataset;
    const series = variables.filter(({ kind }) => kind === "continuous");
    if (!step || series.length < 2) return state;
    const columns = series.map(({ values }) => onObserved(values, normalScores));
    const covariates = context
      .filter(({ kind }) => kind === "continuous")
      .map(({ values }) => onObserved(values, standardize));
    const byName = new Map(series.map(({ name }, at) => [name, columns[at]]));
    const flips = await findFlips(columns, time ?? step, Boolean(time), ask);

    let { edges } = state;
    const changing = new Set<string>();
    const isChanging = (a: string, b: string): boolean => changing.has(pairName(a, b));
    for (const flip of flips) {
      const pair: [string, string] = [series[flip.x].name, series[flip.y].name];
      if (isChanging(...pair)) continue;
      await ask.pause();
      const neighbours = edges
        .filter(({ source, target }) => pair.includes(source) !== pair.includes(target))
        .sort((a, b) => (b.evidence.strength ?? 0) - (a.evidence.strength ?? 0))
        .map(({ source, target }) => byName.get(pair.includes(source) ? target : source));
      const held = [...new Set(neighbours)].filter((column) => column !== undefined).slice(0, MOST_NEIGHBOURS);
      const answer = confirmed(flip, columns, [...covariates, ...held]);
      // Its neighbours must leave it as clear as a link that the search keeps.
      if (!answer || answer.pValue > limitsOf(variables.length, state.settings).alpha / variables.length) continue;
      const known = edges.find(({ source, target }) => pair.includes(source) && pair.includes(target));
      const [source, target] = known ? [known.source, known.target] : (directionOf(pair, edges, state) ?? []);
      if (source === undefined || target === undefined) continue;
      const pValue = rounded(Math.min(Math.max(flip.pValue, answer.pValue), known?.evidence.pValue ?? 1));
      const evidence = {
        ...(known?.evidence ?? TIE_BREAK),
        pValue,
        strength: rounded(answer.strength),
        rows: answer.rows,
        actsOn: "mean" as const,
      };
      edges = [
        ...edges.filter((edge) => edge !== known),
        { source, target, marks: known?.marks ?? DIRECTED, evidence },
      ];
      changing.add(pairName(...pair));
      state.ledger.notePair(source, target, { shared: { changing: surpriseIn(answer.pValue) } });
    }
    const ends = edges
      .filter(({ source, target }) => isChanging(source, target))
      .map(({ source, target }) => [source, target].sort());
    if (ends.length === 0) return state;
    const named = listed(ends.map((pair) => pair.map(quoted).join(" and ")).sort(), undefined, String);
    const message = `The sign changes with the period or the season, so that a slope over all rows says little, in the link of ${named}.`;
    return {
      ...state,
      edges,
      separations: state.separations.filter(({ pair }) => !isChanging(...pair)),
      notices: [...state.notices, { code: "changing-links", message, columns: [...new Set(ends.flat())].sort() }],
    };
  },
};
