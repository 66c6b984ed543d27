import { createRandom, mean, ranks, standardize } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { probesOf, shiftsBy } from "../src/shifts.js";

test("a shift holds each level's mean rank, whichever cells of the levels and of the probes are missing", () => {
  const random = createRandom(1);
  const gapped = (values) => values.map((value) => (random.unit() < 0.1 ? Number.NaN : value));
  const levels = Float64Array.from({ length: 601 }, () => random.below(3));
  const columns = [0, 0, 0, 0, 1, 0].map((slope, at) => ({
    name: `v${at}`,
    type: "number",
    values: gapped(levels.map((level) => slope * level ** 2 + random.gaussian())),
  }));
  const groups = gapped(levels);
  const [shift, ...others] = shiftsBy(groups, probesOf(columns));

  const rows = [...levels.keys()].filter((row) => !Number.isNaN(columns[4].values[row]));
  const scores = standardize(ranks(rows.map((row) => columns[4].values[row])));
  const within = (holds) => scores.filter((_, at) => holds(groups[rows[at]]));
  expect(others).toEqual([]);
  for (const level of [0, 1, 2]) {
    const own = within((group) => group === level);
    expect(shift.means[level]).toBeCloseTo(mean(own) - mean(within((group) => group >= 0)), 5);
    expect(shift.errors[level]).toBeCloseTo(own.length ** -0.5, 9);
  }
});
