import { gather, InputError, parseOptions, type Variable } from "@causeflow/core";
import { countBelow } from "@causeflow/numerics";
import { canonicalize } from "@causeflow/prepare";
import { argumentColumn } from "@causeflow/read";
import { conditionerOf } from "./conditioner.js";
import { FeatureStore } from "./features.js";
import { type TestOptions, testOptions } from "./options.js";
import { rowsNeeded, testPairs } from "./shared-tests.js";
import type { TestResult } from "./types.js";

/** Numbers, or labels for a categorical variable. NaN, null and undefined are missing. */
export type Observations = ArrayLike<number | string | boolean | null | undefined>;

function toVariable(name: string, cells: Observations, rows: number): Variable {
  const { values, levels } = argumentColumn(name, cells, rows);
  if (levels && levels.length > rows / 2) {
    throw new InputError(
      `${name} has ${levels.length} labels in ${rows} rows, too many to be categories. Are they numbers held as text?`,
    );
  }
  return { name, kind: levels ? "categorical" : "continuous", values };
}

function ranked(variable: Variable): Variable {
  const sorted = variable.values.filter((value) => !Number.isNaN(value)).sort();
  return {
    ...variable,
    values: variable.values.map((value) => (Number.isNaN(value) ? value : countBelow(sorted, value))),
  };
}

/**
 * Only the given variables' joint kernel depends on position, so only then is the caller's order undone. The kernel
 * test sees ranks alone, and so does this.
 */
function inCanonicalOrder(variables: Variable[]): Variable[] {
  if (variables.length < 4) return variables;
  const { variables: sorted, order } = canonicalize(variables.map(ranked));
  const placeOf = ({ name }: Variable): number => (name === "x" ? 0 : name === "y" ? 1 : 2);
  const valuesOf = new Map(variables.map(({ name, values }) => [name, values]));
  return sorted
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((own) =>
      own.kind === "categorical" ? own : { ...own, values: gather(valuesOf.get(own.name) ?? own.values, order) },
    );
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
