import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { ExperimentColumns, experimentOf } from "../src/experiment.js";
import { profileOf } from "../src/profile.js";

test("a row whose target hardly moved does not halve what its knock-out is seen to do", () => {
  const { gaussian } = createRandom(1);
  const codes = Float64Array.from({ length: 10 }, (_, row) => Number(row < 2));
  const column = (name, first, second) => ({
    name,
    kind: "continuous",
    values: codes.map((_, row) => [first, second][row] ?? gaussian()),
  });
  const plans = [
    { level: "control", named: [], control: true },
    { level: "x", named: ["x"], control: false },
  ];
  const profileAfter = (second) => {
    const variables = [column("x", -8, second), column("y", -6, 0)];
    return profileOf(new ExperimentColumns(experimentOf({ rows: 10, variables }, codes, plans)), 1);
  };
  const [even, uneven] = [-8, -0.5].map(profileAfter);
  expect(even.sizes[1]).toBeCloseTo(2);
  expect(uneven.sizes[1]).toBeLessThan(1.3);
  expect(uneven.shifts[1]).toBeLessThan(1.4 * even.shifts[1]);
  // Nor does it speak against the shift, as a whole dose with no effect does.
  expect([even, uneven].map(({ seconded, shifts }) => seconded[1] / shifts[1] > 0.7)).toEqual([false, true]);
});

test("one wild reading among a knock-out's replicates is not seconded, and a true effect is", () => {
  const { gaussian } = createRandom(2);
  const codes = Float64Array.from({ length: 43 }, (_, row) => Number(row < 3));
  const variables = [
    [-8, -8, -8],
    [15, 0, 0],
    [5, 5, 5],
  ].map((firsts, at) => ({
    name: `v${at}`,
    kind: "continuous",
    values: codes.map((_, row) => firsts[row] ?? gaussian()),
  }));
  const plans = [
    { level: "control", named: [], control: true },
    { level: "v0", named: ["v0"], control: false },
  ];
  const columns = new ExperimentColumns(experimentOf({ rows: 43, variables }, codes, plans));
  const [wild, moved] = [1, 2]
    .map((at) => profileOf(columns, at))
    .map(({ seconded, shifts }) => seconded[1] / shifts[1]);
  expect([Math.abs(wild) < 0.25, moved]).toEqual([true, expect.closeTo(1)]);
});
