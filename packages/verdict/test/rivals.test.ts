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

test("most rival graphs have the arrows of the equivalence class, and differ where it is open", () => {
  const share = sharesIn([[], [], [0, 1], [2], [], [4]]);
  // One chain of the five may stay on a lower peak.
  for (const arrow of [
    [0, 2],
    [1, 2],
    [2, 3],
  ])
    expect(share(...arrow)).toBeGreaterThan(0.75);
  expect(share(4, 5) + share(5, 4)).toBeCloseTo(1);
  expect(Math.min(share(4, 5), share(5, 4))).toBeGreaterThan(0.25);
  expect(share(0, 3) + share(0, 1) + share(1, 0)).toBeLessThan(0.25);
});

test("no rival has an arrow that the knowledge bars", () => {
  const share = sharesIn([[], [0]], [[0], []]);
  expect(share(1, 0)).toBe(0);
  expect(share(0, 1)).toBeGreaterThan(0.9);
});

test("in a dense table, a twentieth of the rows seldom turns an arrow's share from none to all", () => {
  const jumps = Array.from({ length: 24 }, (_, seed) => {
    const random = createRandom(seed);
    const columns = [];
    while (columns.length < 12) {
      const causes = columns.filter(() => random.unit() < 0.7).map((values) => [values, random.between(-0.6, 0.6)]);
      const cellAt = (_, row) => causes.reduce((sum, [values, slope]) => sum + slope * values[row], random.gaussian());
      columns.push(Float64Array.from({ length: 1500 }, cellAt));
    }
    const question = {
      members: [...columns.keys()].reverse(),
      neighbours: [],
      barred: columns.map(() => []),
      worth: 1,
    };
    const [first, second] = [0, 1].map((part) => {
      const variables = columns.map((values, at) => ({
        name: `${at}`,
        kind: "continuous",
        values: values.filter((_, row) => row % 20 !== part),
      }));
      const shares = arrowShares(new FeatureStore({ rows: 1425, variables }), question);
      return shares.flatMap((own) => columns.map((_, source) => new Map(own).get(source) ?? 0));
    });
    return first.filter((share, at) => Math.abs(share - second[at]) > 0.9).length;
  });
  expect(jumps.reduce((sum, count) => sum + count) / jumps.length).toBeLessThan(1);
});
