// No few factors are the whole of a market or of a cell's state. What they leave links every pair a little, and enough
// rows would find each such link. So under factors a link must stand out from those leftovers, and not just from zero.
import type { Answer, Tester } from "@causeflow/pc";

/** Leftover partial correlations are about 0.03, which is what chance gives on this many rows. */
const TELLING_ROWS = 1250;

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
