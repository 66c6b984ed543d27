import type { ContextVariable, Dataset, Variable } from "@causeflow/core";
import { extent, gather, gatherRows, sequence } from "@causeflow/core";
import { orderMissingLast } from "@causeflow/read";
import { canonicalCodes } from "./level-order.js";
import { inContentOrder } from "./variable-order.js";

/** One more variable, even with a level for each of millions of rows, leaves such a key exact. */
const FULL_KEY = 2 ** 26;

/** A stretch of the row order, from `start` up to `end`, whose rows are equal so far. */
type Tie = [start: number, end: number];

const areAlike = (a: number, b: number): boolean => a === b || Object.is(a, b);

/** Sorts each tie by one variable after another, missing cells last, and returns the ties that remain. */
function breakTies(order: Int32Array, ties: Tie[], variables: Iterable<Float64Array>): Tie[] {
  let open = ties;
  for (const values of variables) {
    const remaining: Tie[] = [];
    for (const [start, end] of open) {
      const rows = order.slice(start, end);
      const keys = gather(values, rows);
      const sorted = orderMissingLast(keys);
      for (let position = 0, first = 0; position < rows.length; position++) {
        order[start + position] = rows[sorted[position]];
        if (position + 1 < rows.length && areAlike(keys[sorted[position]], keys[sorted[position + 1]])) continue;
        if (position > first) remaining.push([start + first, start + position + 1]);
        first = position + 1;
      }
    }
    open = remaining;
    if (open.length === 0) break;
  }
  return open;
}

function appendDigits(keys: Float64Array, codes: Float64Array, base: number): void {
  for (let row = 0; row < keys.length; row++) keys[row] = keys[row] * base + (codes[row] >= 0 ? codes[row] : base - 1);
}

/** The codes as the digits of a few keys, which sort alike, missing cells last, but leave far fewer ties on the way. */
function* packed(variables: readonly Float64Array[], lastKeys: readonly Float64Array[]): Generator<Float64Array> {
  for (let next = 0; next < variables.length; ) {
    const keys = new Float64Array(variables[next].length);
    for (let size = 1; next < variables.length && size < FULL_KEY; next++) {
      const base = Math.max(0, extent(variables[next])[1]) + 2;
      appendDigits(keys, variables[next], base);
      size *= base;
    }
    yield keys;
  }
  yield* lastKeys;
}

function rowClasses(order: Int32Array, ties: Tie[]): Int32Array {
  const positions = sequence(order.length);
  for (const [start, end] of ties) positions.fill(start, start, end);
  const classes = new Int32Array(order.length);
  for (let position = 0; position < order.length; position++) classes[order[position]] = positions[position];
  return classes;
}

/** The order of the rows, and the variables in that order, with the levels of categorical ones numbered anew. */
function sortRows<Kind extends Variable>(
  variables: readonly Kind[],
  rows: number,
  lastKeys: readonly Float64Array[],
): { variables: Kind[]; order: Int32Array } {
  const valuesOf = (wanted: Variable["kind"]): Float64Array[] =>
    variables.filter(({ kind }) => kind === wanted).map(({ values }) => values);
  const order = sequence(rows);
  const ties = breakTies(order, [[0, rows]], valuesOf("continuous"));
  const codes = canonicalCodes(valuesOf("categorical"), rowClasses(order, ties));
  if (ties.length > 0) breakTies(order, ties, packed(codes, lastKeys));
  let next = 0;
  const sorted = variables.map((variable) => ({
    ...variable,
    values: gather(variable.kind === "categorical" ? codes[next++] : variable.values, order),
  }));
  return { variables: sorted, order };
}

/** The dataset with its variables as they stand and its rows sorted. `order` holds each new row's old position. */
export function withSortedRows(whole: Dataset): { dataset: Dataset; order: Int32Array } {
  const { variables, context = [], design, rows } = whole;
  const lastKeys = [design?.step, design?.time, design?.condition?.codes].filter((keys) => keys !== undefined);
  const { variables: sorted, order } = sortRows([...variables, ...context], rows, lastKeys);
  const dataset = {
    ...gatherRows({ ...whole, variables: [], context: undefined }, order),
    variables: sorted.slice(0, variables.length),
    ...(whole.context && { context: sorted.slice(variables.length) as ContextVariable[] }),
  };
  return { dataset, order };
}

/**
 * The variables sorted by their content, and their rows sorted by their values, with categories numbered from 0. The
 * result owes nothing to the order of rows or variables, to units, or to the names of variables or levels, unless two
 * variables are alike in all but name. `order` holds each new row's old position.
 */
export function canonicalize<Kind extends Variable>(
  variables: readonly Kind[],
): { variables: Kind[]; order: Int32Array } {
  return sortRows(inContentOrder(variables), variables[0]?.values.length ?? 0, []);
}

/** The dataset of some of the rows, in canonical order again. Every variable stays in its place, even a constant. */
export function subsetRows(whole: Dataset, rowIndices: ArrayLike<number>): Dataset {
  return withSortedRows(gatherRows(whole, rowIndices)).dataset;
}
