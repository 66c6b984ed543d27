// A quick ranking of all series at all lags, so that only a few need a full test.
import { sum } from "@causeflow/core";
import { crossProduct, highest, Panel, withPanels } from "@causeflow/numerics";
import type { Column } from "@causeflow/regression";
import { energyOf } from "@causeflow/regression";
import type { Lagged, Past } from "./past.js";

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

/** How well every series goes with some residuals, at each lag up to a depth. */
export class LeadScreen {
  /** For each source and lag, a chi-square of one degree for each of the source's columns. */
  private readonly squares: number[][] = [];

  /** `features` has unit columns for each variable. The residuals are shifted instead, so that no lagged copy is ever made. */
  constructor(
    past: Past,
    residuals: Column,
    features: readonly (readonly Float32Array[])[],
    private readonly depth: number,
  ) {
    withPanels(() => {
      const ahead = Panel.of(
        unitColumns(Array.from({ length: depth }, (_, at) => past.timeline.shifted(residuals, -1 - at))),
      );
      for (const columns of features) {
        withPanels(() => {
          const products = columns.length > 0 ? crossProduct(Panel.of(columns), ahead) : [];
          for (let at = 0; at < depth; at++)
            this.squares.push(columns.map((_, column) => residuals.length * products[column * depth + at] ** 2));
        });
      }
    });
  }

  squaresOf({ source, lag }: Lagged): readonly number[] {
    return this.squares[source * this.depth + lag - 1];
  }

  /** The `count` leads that go best, best first. */
  best(count: number): Lagged[] {
    const scores = this.squares.map((own) => Math.max(...own, sum(own) - 2 * own.length));
    return highest(scores, count)
      .filter((at) => this.squares[at].length > 0)
      .map((at) => ({ source: Math.floor(at / this.depth), lag: 1 + (at % this.depth) }));
  }
}
