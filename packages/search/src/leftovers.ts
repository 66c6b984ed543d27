// No few factors are the whole of a market or of a cell's state. What they leave links every pair a little, and enough
// rows would find each such link. So under factors a link must stand out from those leftovers, and not just from zero.

import { hasFactors, TELLING_ROWS } from "@causeflow/core";
import { FeatureStore, sampleOf } from "@causeflow/independence";
import type { Answer, Tester } from "@causeflow/pc";

/** Those rows' p-value is known well enough from this many. */
const ENOUGH_ROWS = 2 * TELLING_ROWS;

/** The features that the tests use: under factors, of an even sample in which every column has enough rows, with a basis no finer than the telling rows need. */
export function onTellingRows(all: FeatureStore): FeatureStore {
  const sample = hasFactors(all.dataset) ? sampleOf(all, ENOUGH_ROWS) : all.dataset;
  return sample === all.dataset ? all : new FeatureStore(sample, TELLING_ROWS / ENOUGH_ROWS);
}

/** About the p-value that the same dependence would have on no more than those rows. */
export function tempered<Tested extends Answer>(answer: Tested): Tested {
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
