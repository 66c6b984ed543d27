import { InputError, parseOptions, type Variable } from "@causeflow/core";
import { ranks } from "@causeflow/numerics";
import { conditionerOf } from "./conditioner.js";
import { FeatureStore } from "./features.js";
import { type TestOptions, testOptions } from "./options.js";
import { rowsNeeded, testPairs } from "./shared-tests.js";
import type { TestResult } from "./types.js";

/** Numbers, or labels for a categorical variable. NaN, null and undefined are missing. */
export type Observations = ArrayLike<number | string | boolean | null | undefined>;

function toVariable(name: string, cells: Observations, rows: number): Variable {
  if (!(Array.isArray(cells) || ArrayBuffer.isView(cells)))
    throw new InputError(`${name} must be an array or a typed array.`);
  if (cells.length !== rows) throw new InputError(`${name} has ${cells.length} values, but x has ${rows}.`);
  const codes = new Map<unknown, number>();
  let numbers = 0;
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    const cell: unknown = cells[row] ?? Number.NaN;
    if (typeof cell === "number") {
      if (Math.abs(cell) === Number.POSITIVE_INFINITY) throw new InputError(`${name} has ${cell} at index ${row}.`);
      if (!Number.isNaN(cell)) numbers++;
      values[row] = cell;
    } else {
      values[row] = codes.get(cell) ?? codes.size;
      codes.set(cell, values[row]);
    }
  }
  if (numbers > 0 && codes.size > 0) {
    throw new InputError(`${name} mixes numbers with labels such as "${String([...codes.keys()][0])}".`);
  }
  if (codes.size > rows / 2) {
    throw new InputError(`${name} has ${codes.size} labels in ${rows} rows. Convert numbers that are held as text.`);
  }
  return { name, kind: codes.size > 0 ? "categorical" : "continuous", values };
}

/** Only the given variables' kernel depends on position, so ordering by them makes the caller's order immaterial. */
function inCanonicalOrder([x, y, ...given]: Variable[]): Variable[] {
  if (given.length < 2) return [x, y, ...given];
  const ranksOf = ({ kind, values }: Variable): Float64Array => {
    const counts = new Map<number, number>();
    if (kind === "categorical") for (const code of values) counts.set(code, (counts.get(code) ?? 0) + 1);
    return ranks(
      values.map((value) => (Number.isNaN(value) ? Number.POSITIVE_INFINITY : (counts.get(value) ?? value))),
    );
  };
  const [xRanks, yRanks] = [ranksOf(x), ranksOf(y)];
  const members = given
    .map((variable) => ({ variable, ranks: ranksOf(variable) }))
    .map((member) => ({
      ...member,
      key: member.ranks.reduce((sum, rank, row) => sum + rank * (xRanks[row] + yRanks[row]), 0),
    }))
    .sort((a, b) => a.key - b.key);
  const order = Int32Array.from(x.values.keys()).sort((a, b) => {
    for (const { ranks } of members) if (ranks[a] !== ranks[b]) return ranks[a] - ranks[b];
    return 0;
  });
  return [x, y, ...members.map(({ variable }) => variable)].map((variable) => ({
    ...variable,
    values: variable.values.map((_, row) => variable.values[order[row]]),
  }));
}

/**
 * Tests whether x and y are independent given the columns in `given`, on the rows that are complete in all of them.
 * A small p-value is evidence of dependence.
 */
export function testIndependence(
  x: Observations,
  y: Observations,
  given: readonly Observations[] = [],
  options?: TestOptions,
): TestResult {
  const { test, signal } = parseOptions(testOptions, options);
  signal?.throwIfAborted();
  if (!Array.isArray(given)) throw new InputError("given must be a list of columns.");
  const names = ["x", "y", ...given.map((_, index) => `given[${index}]`)];
  const variables = inCanonicalOrder(
    [x, y, ...given].map((cells, index) => toVariable(names[index], cells, x?.length)),
  );
  const store = new FeatureStore({ rows: x.length, variables });
  const rows = store.completeRows.of([...variables.keys()]).count;
  if (rows < rowsNeeded(given.length)) {
    throw new InputError(`Only ${rows} rows are complete; this test needs at least ${rowsNeeded(given.length)}.`);
  }
  const [result] = testPairs(conditionerOf(test, store), store.completeRows, [[0, 1]], [...variables.keys()].slice(2));
  // A variable that is constant, or fixed by the given ones, is independent of everything.
  return result ?? { statistic: 0, pValue: 1, strength: 0, rows };
}
