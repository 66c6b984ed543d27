import fc from "fast-check";
import { expect, test } from "vitest";
import { CompleteRows } from "../src/rows.js";

const datasetOf = (columns) => ({
  rows: columns[0].length,
  variables: columns.map((cells) => ({ values: Float64Array.from(cells) })),
});

test("the complete rows are those that no variable lacks, whatever was asked before", () => {
  const column = fc.array(fc.constantFrom(1, 1, Number.NaN), { minLength: 4, maxLength: 4 });
  const columns = fc.array(column, { minLength: 5, maxLength: 5 });
  const property = fc.property(columns, fc.array(fc.subarray([0, 1, 2, 3, 4])), (cells, asked) => {
    const complete = new CompleteRows(datasetOf(cells));
    for (const variables of asked) {
      const expected = [0, 1, 2, 3].filter((row) => variables.every((variable) => cells[variable][row] === 1));
      for (const members of [variables, complete.limiting(variables)])
        expect([...(complete.of(members).picked ?? [0, 1, 2, 3])]).toEqual(expected);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("columns with the same gaps share one set of rows, and others with the same sum of roots do not", () => {
  const lacking = (...rows) => Array.from({ length: 9 }, (_, row) => (rows.includes(row) ? Number.NaN : row));
  const complete = new CompleteRows(datasetOf([lacking(8), lacking(8), lacking(0, 3)]));
  expect(complete.of([1])).toBe(complete.of([0]));
  expect([...complete.of([2]).picked]).toEqual([1, 2, 4, 5, 6, 7, 8]);
});
