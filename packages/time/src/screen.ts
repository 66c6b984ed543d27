// A quick ranking of all series at all lags, so that only a few need a full test.
import { crossProduct, Panel, withPanels } from "@causeflow/numerics";
import type { Column } from "@causeflow/regression";
import { energyOf } from "@causeflow/regression";
import type { Past, Term } from "./past.js";

/** Sources whose columns are in the kernels' memory at once. */
const SOURCES_PER_TILE = 32;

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

/**
 * The leads whose columns go best with the `residuals`, best first. `features` has unit columns for each variable.
 * The residuals are shifted rather than the features, so that no lagged copy is ever made.
 */
export function rankLeads(
  past: Past,
  residuals: Column,
  features: readonly (readonly Float32Array[])[],
  depth: number,
): Omit<Term, "curved">[] {
  const ahead = unitColumns(Array.from({ length: depth }, (_, at) => past.timeline.shifted(residuals, -1 - at)));
  const scored: { source: number; lag: number; score: number }[] = [];
  for (let first = 0; first < features.length; first += SOURCES_PER_TILE) {
    const tile = features.slice(first, first + SOURCES_PER_TILE);
    if (tile.every((columns) => columns.length === 0)) continue;
    withPanels(() => {
      const products = crossProduct(Panel.of(tile.flat()), Panel.of(ahead));
      let start = 0;
      for (const [at, { length }] of tile.entries()) {
        for (let lag = 1; lag <= depth && length > 0; lag++) {
          let [sum, most] = [0, 0];
          for (let column = start; column < start + length; column++) {
            const square = residuals.length * products[column * depth + lag - 1] ** 2;
            [sum, most] = [sum + square, Math.max(most, square)];
          }
          scored.push({ source: first + at, lag, score: Math.max(most, sum - 2 * length) });
        }
        start += length;
      }
    });
  }
  return scored.sort((a, b) => b.score - a.score).map(({ source, lag }) => ({ source, lag }));
}
