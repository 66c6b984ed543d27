// A quick ranking of all series at all lags, so that only a few need a full test.
import { crossProduct, highest, Panel, withPanels } from "@causeflow/numerics";
import type { Column } from "@causeflow/regression";
import { energyOf } from "@causeflow/regression";
import type { Past, Term } from "./past.js";

/** Columns of unit length, with zeros at missing cells. */
export function unitColumns(columns: readonly Column[]): Float32Array[] {
  return columns.map((column) => {
    const result = new Float32Array(column);
    for (let row = 0; row < result.length; row++) if (Number.isNaN(result[row])) result[row] = 0;
    const length = Math.sqrt(energyOf(result)) || 1;
    for (let row = 0; row < result.length; row++) result[row] /= length;
    return result;
  });
}

/** How well a source's columns go with the residuals at one lag, whose products begin at `start`. */
function scoreOf(products: Float64Array, start: number, length: number, depth: number, rows: number): number {
  let sum = 0;
  let most = 0;
  for (let column = 0; column < length; column++) {
    const square = rows * products[start + column * depth] ** 2;
    sum += square;
    most = Math.max(most, square);
  }
  return Math.max(most, sum - 2 * length);
}

/**
 * The `count` leads whose columns go best with the `residuals`, best first. `features` has unit columns for each variable.
 * The residuals are shifted rather than the features, so that no lagged copy is ever made.
 */
export function rankLeads(
  past: Past,
  residuals: Column,
  features: readonly (readonly Float32Array[])[],
  depth: number,
  count: number,
): Omit<Term, "curved">[] {
  const scores = new Float64Array(features.length * depth).fill(Number.NEGATIVE_INFINITY);
  withPanels(() => {
    const ahead = Panel.of(
      unitColumns(Array.from({ length: depth }, (_, at) => past.timeline.shifted(residuals, -1 - at))),
    );
    for (const [source, columns] of features.entries()) {
      if (columns.length === 0) continue;
      withPanels(() => {
        const products = crossProduct(Panel.of(columns), ahead);
        for (let at = 0; at < depth; at++)
          scores[source * depth + at] = scoreOf(products, at, columns.length, depth, residuals.length);
      });
    }
  });
  return highest(scores, count)
    .filter((at) => scores[at] >= 0)
    .map((at) => ({ source: Math.floor(at / depth), lag: 1 + (at % depth) }));
}
