import { createRandom, Panel } from "@causeflow/numerics";
import fc from "fast-check";
import jStat from "jstat";
import { describe, expect, it } from "vitest";
import { levelsOf, strataOf, testCounts } from "../src/contingency.js";

const tables = fc
  .tuple(
    fc.nat(),
    fc.integer({ min: 10, max: 200 }),
    fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 2, maxLength: 5 }),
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
      const strata = strataOf(dataset, [...dataset.variables.keys()].slice(2), { count: dataset.rows });
      const firstAlike = (all) => Array.from(all, (own) => all.indexOf(own));
      expect(firstAlike(strata.codes.column(0))).toEqual(firstAlike(labels));
      expect(Math.max(...strata.codes.column(0))).toBeLessThan(strata.count);

      const { statistic, degrees } = plainStatistics(x, y, labels);
      const result = testCounts(strata, ...[0, 1].map((end) => levelsOf(dataset, end, { count: dataset.rows })));
      expect(result.statistic).toBeCloseTo(statistic, 8);
      expect(result.pValue).toBeCloseTo(degrees > 0 ? 1 - jStat.chisquare.cdf(statistic, degrees) : 1, 5);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("makes strata of the picked rows alone", () => {
    const variables = [{ values: Float64Array.of(2, Number.NaN, 0, 2, 1) }];
    const strata = strataOf({ rows: 5, variables }, [0], { count: 3, picked: Int32Array.of(0, 2, 3) });
    expect([strata.count, ...strata.codes.column(0)]).toEqual([3, 2, 0, 2]);
  });

  it("keeps apart combinations whose numbers are too large for single precision", () => {
    const rows = 10_000;
    const variables = [(row) => row >> 1, (row) => rows - 1 - row].map((code) => ({
      values: new Float64Array(rows).map((_, row) => code(row)),
    }));
    expect(new Set(strataOf({ rows, variables }, [0, 1], { count: rows }).codes.column(0)).size).toBe(rows);
  });

  it.each([1, 10, 40])("holds its level on 400 rows in %i strata", (count) => {
    const random = createRandom(count);
    const codes = Int32Array.from({ length: 400 }, (_, row) => row % count);
    const draw = () => ({ codes: Panel.of([codes.map((code) => 3 * random.unit() ** (1 + (code % 3)))]), count: 3 });
    const pValues = Array.from(
      { length: 600 },
      () => testCounts({ codes: Panel.of([codes]), count }, draw(), draw()).pValue,
    );
    expect(pValues.filter((pValue) => pValue < 0.01).length).toBeLessThan(16);
  });
});
