import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import jStat from "jstat";
import { describe, expect, it } from "vitest";
import { testCounts } from "../src/contingency.js";
import { crossTable } from "../src/cross-table.js";

const tables = fc
  .tuple(
    fc.nat(),
    fc.integer({ min: 10, max: 600 }),
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 2, maxLength: 5 }),
  )
  .map(([seed, rows, sizes]) => {
    const random = createRandom(seed);
    const shared = Array.from({ length: rows }, random.unit);
    const columnOf = (size) =>
      Float64Array.from(shared, (own) => Math.floor(size * (random.below(3) ? random.unit() : own)));
    return { rows, variables: sizes.map((size) => ({ values: columnOf(size) })) };
  });

/** Sums over the strata, each from its own list of rows. */
function plainStatistics(x, y, labels) {
  let [pearson, ratio, degrees] = [0, 0, 0];
  for (const label of new Set(labels)) {
    const rows = [...labels.keys()].filter((row) => labels[row] === label);
    const count = (holds) => rows.filter(holds).length;
    const [xs, ys] = [x, y].map((values) => new Set(rows.map((row) => values[row])));
    degrees += (xs.size - 1) * (ys.size - 1);
    for (const a of xs) {
      for (const b of ys) {
        const seen = count((row) => x[row] === a && y[row] === b);
        const expected = (count((row) => x[row] === a) * count((row) => y[row] === b)) / rows.length;
        pearson += (((rows.length - 1) / rows.length) * (seen - expected) ** 2) / expected;
        if (seen > 0) ratio += 2 * seen * Math.log(seen / expected);
      }
    }
  }
  return { statistic: Math.min(pearson, ratio), degrees };
}

describe("the test by counting", () => {
  it("agrees with plain sums over the strata", () => {
    const property = fc.property(tables, (dataset) => {
      const [x, y, ...given] = dataset.variables.map(({ values }) => values);
      const labels = Array.from(x, (_, row) => given.map((values) => values[row]).join());
      const { statistic, degrees } = plainStatistics(x, y, labels);
      const result = testCounts(dataset, [0, 1], [...dataset.variables.keys()].slice(2), { count: dataset.rows });
      expect(result.statistic).toBeCloseTo(statistic, 8);
      expect(result.pValue).toBeCloseTo(degrees > 0 ? 1 - jStat.chisquare.cdf(statistic, degrees) : 1, 5);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("counts the picked rows alone, in tables small and large", () => {
    const property = fc.property(tables, fc.nat(), ({ rows, variables }, seed) => {
      const random = createRandom(seed);
      const picked = Int32Array.from(variables[0].values.keys()).filter(() => random.below(5) > 0);
      const gapped = variables[0].values.map((value, row) => (picked.includes(row) || row % 2 ? value : Number.NaN));
      const dataset = { rows, variables: variables.with(0, { values: gapped }) };
      const plain = {};
      for (const row of picked) {
        const cell = variables.map(({ values }) => values[row]).join();
        plain[cell] = (plain[cell] ?? 0) + 1;
      }
      const counts = crossTable(dataset, { count: picked.length, picked }, [...variables.keys()], rows);
      expect(counts.filter(Boolean).sort()).toEqual(Int32Array.from(Object.values(plain)).sort());
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("keeps apart combinations whose numbers are too large for single precision", () => {
    const rows = 10_000;
    const variables = [(row) => row >> 1, (row) => rows - 1 - row].map((code) => ({
      values: new Float64Array(rows).map((_, row) => code(row)),
    }));
    expect(crossTable({ rows, variables }, { count: rows }, [0, 1], rows)).toEqual(new Int32Array(rows).fill(1));
  });

  it.each([1, 10, 40])("holds its level on 400 rows in %i strata", (count) => {
    const random = createRandom(count);
    const codes = Float64Array.from({ length: 400 }, (_, row) => row % count);
    const draw = () => ({ values: codes.map((code) => Math.floor(3 * random.unit() ** (1 + (code % 3)))) });
    const pValues = Array.from(
      { length: 600 },
      () =>
        testCounts({ rows: 400, variables: [draw(), draw(), { values: codes }] }, [0, 1], [2], { count: 400 }).pValue,
    );
    expect(pValues.filter((pValue) => pValue < 0.01).length).toBeLessThan(16);
  });
});
