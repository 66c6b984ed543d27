import { FeatureStore } from "@causeflow/independence";
import { createRandom } from "@causeflow/numerics";
import { expect, it } from "vitest";
import { correlationsOf } from "../src/correlations.js";
import { chooseFactors } from "../src/count.js";
import { contestOn } from "../src/narrow.js";

const ROWS = 600;

/** The lead of one factor over arrows alone, in six columns that each `follow` a hidden cause or the columns before them. */
function leadIn(follow) {
  const random = createRandom(1);
  const noise = () => Float64Array.from({ length: ROWS }, () => random.between(-1.5, 1.5));
  const [hidden, columns] = [noise(), []];
  while (columns.length < 6)
    columns.push(
      noise().map(
        (own, row) =>
          own +
          follow(
            hidden[row],
            columns.map((values) => values[row]),
          ),
      ),
    );
  const variables = columns.map((values, at) => ({ name: `c${at}`, kind: "continuous", values }));
  const store = new FeatureStore({ rows: ROWS, variables });
  const correlations = correlationsOf(store);
  return contestOn(store, correlations)(chooseFactors(correlations, 1, random));
}

it("tells a factor from dense arrows by the shapes of the noises", () => {
  expect(leadIn((hidden) => hidden)).toBeGreaterThan(0.05);
  expect(leadIn((_, earlier) => earlier.reduce((sum, value) => sum + value / earlier.length, 0))).toBeLessThan(-0.05);
});
