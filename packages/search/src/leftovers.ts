// No few factors are the whole of a market or of a cell's state. What they leave links every pair a little, and enough
// rows would find each such link. So under factors a link must stand out from those leftovers, and not just from zero.

import { gatherRows, hasFactors, spreadRows, TELLING_ROWS } from "@causeflow/core";
import { FeatureStore } from "@causeflow/independence";
import type { Answer, Tester } from "@causeflow/pc";

/** Those rows' p-value is known well enough from this many, beside the rows that level means use up. */
const ENOUGH_ROWS = 2 * TELLING_ROWS;
const ROWS_PER_MEAN = 5;

/** The features that the tests use: under factors, of an even sample in which every column has enough rows. */
export function onTellingRows(all: FeatureStore): FeatureStore {
  const { dataset, completeRows } = all;
  if (!hasFactors(dataset)) return all;
  const fewest = dataset.variables.reduce((least, _, at) => Math.min(least, completeRows.of([at]).count), dataset.rows);
  const share = (ENOUGH_ROWS + ROWS_PER_MEAN * (dataset.spentDegrees ?? 0)) / fewest;
  return share < 1
    ? new FeatureStore(gatherRows(dataset, spreadRows(dataset.rows, Math.ceil(share * dataset.rows))))
    : all;
}

/** About the p-value that the same dependence would have on no more than those rows. */
function tempered<Tested extends Answer>(answer: Tested): Tested {
  return answer.rows > TELLING_ROWS ? { ...answer, pValue: answer.pValue ** (TELLING_ROWS / answer.rows) } : answer;
}

export function allowingForLeftovers(tester: Tester): Tester {
  const { screen } = tester;
  return {
    ...tester,
    test: async (questions) => (await tester.test(questions)).map((answer) => answer && tempered(answer)),
    screen:
      screen &&
      async function* (level, ...rest) {
        for await (const batch of screen(level, ...rest))
          yield batch.map(tempered).filter(({ pValue }) => pValue <= level);
      },
  };
}
