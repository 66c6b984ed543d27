import fc from "fast-check";
import { expect, test } from "vitest";
import { RowHashes, withPanels } from "../src/index.js";

const cell = fc.constantFrom(0, -0, 1, 2, 1 + 2 ** -52, 1e300, Number.NaN, -Number.NaN, Number.POSITIVE_INFINITY);
const firstAlike = (all) => Array.from(all, (own) => all.indexOf(own));

test("rows get the same key just where they agree, also once a column is taken out", () => {
  const property = fc.property(fc.array(fc.tuple(cell, cell, cell), { minLength: 40, maxLength: 90 }), (table) =>
    withPanels(() => {
      const columns = [0, 1, 2].map((at) => Float64Array.from(table, (row) => row[at]));
      const rows = Int32Array.from(table.keys()).filter((row) => row % 7 > 0);
      const hashes = new RowHashes(rows);
      for (const [at, column] of columns.entries()) hashes.add(column, at);
      expect(firstAlike(hashes.keys())).toEqual(firstAlike(Array.from(rows, (row) => table[row].join())));
      hashes.add(columns[0], 0, -1);
      expect(firstAlike(hashes.keys())).toEqual(firstAlike(Array.from(rows, (row) => table[row].slice(1).join())));
    }),
  );
  fc.assert(property, { seed: 1 });
});
