import { InputError, parseOptions } from "@causeflow/core";
import { type DirectionOptions, directionOptions } from "../options.js";
import { compareDirections, type DirectionComparison } from "./compare.js";
import { completeRows, type NumberColumn } from "./complete-rows.js";
import { conditionalVariance } from "./conditional-variance.js";
import { canonicalSample } from "./sample.js";

export type PairOptions = DirectionOptions & { signal?: AbortSignal };

export interface PairResult extends DirectionComparison {
  /** The rows with both values present. */
  rows: number;
  /** The mean variance of y given x (forward) and of x given y, for standardized columns. */
  conditionalVariances: { forward: number; backward: number };
  /** True if that variance is higher in the chosen direction, which is where likelihood methods go wrong. */
  misleadingVariances: boolean;
}

/** Two points always lie on a line. */
const LEAST_ROWS = 3;

/** Tells whether x causes y ("forward") or y causes x, from rows of both. Rows with a missing value are left out. */
export async function orientPair(x: NumberColumn, y: NumberColumn, options?: PairOptions): Promise<PairResult> {
  const { signal, ...rest } = options ?? {};
  const settings = parseOptions(directionOptions, rest);
  signal?.throwIfAborted();
  const { columns, kept } = completeRows([
    ["x", x],
    ["y", y],
  ]);
  if (kept.length < LEAST_ROWS) {
    throw new InputError(
      `Too few rows: ${kept.length} have both x and y, and a direction needs ${LEAST_ROWS} or more.`,
    );
  }
  const constant = columns.findIndex((column) => column.every((value) => value === column[0]));
  if (constant >= 0) {
    throw new InputError(
      `${"xy"[constant]} is ${columns[constant][0]} in every complete row: a constant has no direction.`,
    );
  }
  const pair = { x: columns[0], y: columns[1] };
  const comparison = await compareDirections(pair, settings, signal);
  const { first, second, sign } = canonicalSample(pair, settings.seed);
  const variances = [
    conditionalVariance(first.values, second.values),
    conditionalVariance(second.values, first.values),
  ];
  const [forward, backward] = sign < 0 ? variances.reverse() : variances;
  return {
    ...comparison,
    rows: kept.length,
    conditionalVariances: { forward, backward },
    misleadingVariances: comparison.direction === "forward" ? forward > backward : backward > forward,
  };
}
