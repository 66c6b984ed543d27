import { FeatureStore } from "@causeflow/independence";
import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { arrowShares } from "../src/measure/rivals.js";

/** Each arrow's share, for Gaussian columns with these parents. */
function sharesIn(parents, barred = parents.map(() => [])) {
  const random = createRandom(1);
  const columns = [];
  for (const own of parents)
    columns.push(
      Float64Array.from({ length: 1500 }, (_, row) =>
        own.reduce((sum, at) => sum + 0.7 * columns[at][row], random.gaussian()),
      ),
    );
  const variables = columns.map((values, at) => ({ name: `${at}`, kind: "continuous", values }));
  const question = { members: [...parents.keys()].reverse(), neighbours: [], barred: barred.toReversed(), worth: 1 };
  const shares = arrowShares(new FeatureStore({ rows: 1500, variables }), question).reverse();
  return (source, target) => new Map(shares[target]).get(source) ?? 0;
}

test("rival graphs all have the arrows of the equivalence class, and differ where it is open", () => {
  const share = sharesIn([[], [], [0, 1], [2], [], [4]]);
  for (const arrow of [
    [0, 2],
    [1, 2],
    [2, 3],
  ])
    expect(share(...arrow)).toBeGreaterThan(0.9);
  expect(share(4, 5) + share(5, 4)).toBeCloseTo(1);
  expect(Math.min(share(4, 5), share(5, 4))).toBeGreaterThan(0.25);
  expect(share(0, 3) + share(0, 1) + share(1, 0)).toBeLessThan(0.1);
});

test("no rival has an arrow that the knowledge bars", () => {
  const share = sharesIn([[], [0]], [[0], []]);
  expect(share(1, 0)).toBe(0);
  expect(share(0, 1)).toBeGreaterThan(0.9);
});
