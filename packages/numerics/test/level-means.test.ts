import fc from "fast-check";
import { expect, test } from "vitest";
import { withPanels } from "../src/kernels.js";
import { centreWithin, subtractLevelMeans } from "../src/level-means.js";
import { Panel } from "../src/panel.js";
import { createRandom } from "../src/random.js";

test("centring within one grouping agrees with subtracting each level's mean, and keeps missing cells", () => {
  const cell = fc.oneof(fc.integer({ min: -50, max: 50 }), fc.constant(Number.NaN));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(4), cell), { minLength: 1, maxLength: 40 }), (rows) => {
      const values = Float64Array.from(rows, ([, value]) => value);
      subtractLevelMeans(values, [Float64Array.from(rows, ([level]) => level)]);
      for (const [at, [level, value]] of rows.entries()) {
        const peers = rows.filter(([other, own]) => other === level && !Number.isNaN(own));
        if (Number.isNaN(value)) expect(values[at]).toBeNaN();
        else expect(values[at]).toBeCloseTo(value - peers.reduce((sum, [, own]) => sum + own, 0) / peers.length, 9);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("crossed groupings with cells of unequal size leave nothing of their added effects", () => {
  const batch = Float64Array.from({ length: 61 }, (_, row) => row % 3);
  const donor = Float64Array.from({ length: 61 }, (_, row) => (row * row) % 7);
  const values = batch.map((level, row) => 5 * level - donor[row] ** 2);
  subtractLevelMeans(values, [batch, donor]);
  expect(Math.max(...values.map(Math.abs))).toBeLessThan(1e-3);
});

test("a spared grouping keeps its effects, even where batches share only one of its levels", () => {
  const batch = Float64Array.from({ length: 60 }, (_, row) => row % 3);
  const guide = batch.map((level, row) => (row < 30 ? 0 : 1 + level));
  const values = guide.map((level, row) => level ** 2 + 5 * batch[row]);
  subtractLevelMeans(values, [guide, batch], 1);
  const rest = values.map((value, row) => value - guide[row] ** 2);
  expect(Math.max(...rest) - Math.min(...rest)).toBeLessThan(0.01);
});

test("a panel's columns are centred as each would be alone", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 90 }), (seed, rows) => {
    const random = createRandom(seed);
    const groupings = [3, 5].map((count) => Float64Array.from({ length: rows }, () => random.below(count)));
    const columns = Array.from({ length: 1 + (seed % 6) }, () => Float64Array.from({ length: rows }, random.gaussian));
    withPanels(() => {
      const panel = Panel.of(columns);
      centreWithin(panel, groupings);
      for (const [at, column] of columns.entries()) {
        subtractLevelMeans(column, groupings);
        expect(Math.max(...panel.column(at).map((value, row) => Math.abs(value - column[row])))).toBeLessThan(2e-3);
      }
    });
  });
  fc.assert(property, { seed: 2, numRuns: 40 });
});
