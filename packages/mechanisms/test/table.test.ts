import { FeatureStore } from "@causeflow/independence";
import { createRandom } from "@causeflow/numerics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ModelColumns } from "../src/spline/columns.js";
import { fitTable } from "../src/spline/table.js";

/** What BDeu's prior is worth, in rows. */
const PRIOR_ROWS = 4;

/** Four columns, each of which often follows the one before it. Every level occurs. */
function chain(seed, rows, sizes) {
  const random = createRandom(seed);
  const columns = [];
  for (const size of sizes) {
    const next = (row) => (columns.length > 0 && random.below(2) ? columns.at(-1)[row] % size : random.below(size));
    columns.push(Float64Array.from({ length: rows }, (_, row) => (row < size ? row : next(row))));
  }
  return columns;
}

const tables = fc
  .tuple(
    fc.nat(),
    fc.integer({ min: 10, max: 150 }),
    fc.array(fc.integer({ min: 2, max: 4 }), { minLength: 4, maxLength: 4 }),
  )
  .map((drawn) => chain(...drawn));

function fit(columns, child, parents, keepParents = true) {
  const dataset = { rows: columns[0].length, variables: columns.map((values) => ({ values })) };
  const rows = { count: dataset.rows };
  return fitTable({
    columns: new ModelColumns(new FeatureStore(dataset)),
    child,
    parents,
    rows,
    keepParents,
    parentCost: 3,
  });
}

/** The marginal likelihood as a product of predictions, each from the rows before it. */
function predictedInTurn(columns, child, parents) {
  const sizeOf = (column) => new Set(columns[column]).size;
  const prior = parents.reduce((share, parent) => share / sizeOf(parent), PRIOR_ROWS);
  return columns[child].reduce((sum, value, row) => {
    const alike = columns[child].filter(
      (_, other) => other < row && parents.every((parent) => columns[parent][other] === columns[parent][row]),
    );
    const same = alike.filter((other) => other === value);
    return sum + Math.log((same.length + prior / sizeOf(child)) / (alike.length + prior));
  }, 0);
}

describe("a table of probabilities", () => {
  it("gains what predicting each row in turn gains", () => {
    const property = fc.property(tables, fc.subarray([0, 1, 2], { minLength: 1 }), (columns, parents) => {
      const expected = predictedInTurn(columns, 3, parents) - predictedInTurn(columns, 3, []);
      expect(fit(columns, 3, parents).gain).toBeCloseTo(expected, 5);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("scores equivalent graphs alike: turning a covered arrow changes nothing", () => {
    const property = fc.property(tables, fc.subarray([0, 3]), (columns, shared) => {
      const total = (cause, effect) => fit(columns, cause, shared).gain + fit(columns, effect, [...shared, cause]).gain;
      expect(total(1, 2)).toBeCloseTo(total(2, 1), 6);
    });
    fc.assert(property, { seed: 2, numRuns: 60 });
  });

  it("keeps only the parents that matter, and pays for them", () => {
    const columns = chain(1, 2000, [3, 3, 3, 3]);
    const { parents, gain } = fit(columns, 3, [0, 1, 2], false);
    expect(parents).toEqual([2]);
    expect(gain).toBeCloseTo(fit(columns, 3, [2]).gain - 3, 6);
  });
});
