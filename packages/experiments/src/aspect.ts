// One response of a family. Each level has its own mean, so no difference between levels can bend a slope.
import { addProduct, copyScaled, crossProduct, dot, gram, Panel } from "@causeflow/numerics";
import { type Column, type Design, NormalEquations } from "@causeflow/regression";
import type { Grouping } from "./grouping.js";

/** Keeps a slope finite where its column is constant within levels: a floor, and single precision's share of the rows. */
const RIDGE = 0.1;
const RIDGE_PER_ROW = 1e-5;

export interface Solution {
  /** Positions among the design's columns. */
  used: readonly number[];
  coefficients: Float64Array;
  /** Their covariance for a noise of variance 1, row-major. */
  inverse: Float64Array;
  /** The sum of squares that they explain. */
  explained: number;
}

/** It lives until the enclosing `withPanels` ends. */
export class Aspect {
  /** By group. */
  readonly means: Float64Array;
  /** The sum of squares within the groups that are fitted. */
  readonly total: number;
  private readonly response: Panel;
  private readonly crossed: Float64Array;

  constructor(
    readonly design: Design,
    readonly grouping: Grouping,
    values: Column,
    picked?: Int32Array,
  ) {
    const own = design.centred([values], picked);
    [this.means, this.total, this.response] = [own.means[0], gram(own.panel)[0], own.panel];
    this.crossed = crossProduct(design.panel, own.panel).slice();
  }

  solve(used: readonly number[]): Solution {
    const along = Float64Array.from(used, (column) => this.crossed[column]);
    const equations = new NormalEquations(this.design.equations(used, 0).products, along);
    const ridge = RIDGE + RIDGE_PER_ROW * this.grouping.fittedRows;
    const solved = equations.solve(along.map(() => ridge));
    return { used, ...solved, explained: dot(solved.coefficients, along) };
  }

  /** In every group, fitted or not, about its own mean. */
  residualsOf({ used, coefficients }: Solution): Float32Array {
    const { panel } = this.design;
    const [errors, all] = [Panel.allocate(panel.rows, 1), new Float64Array(panel.columns)];
    for (const [at, column] of used.entries()) all[column] = coefficients[at];
    copyScaled(errors, this.response);
    addProduct(errors, panel, all, -1);
    return this.design.unweighted(errors).column(0).slice();
  }
}
