// Weighted columns with an intercept for each group of rows, of which any can be fitted on any others.
import {
  addProduct,
  copyScaled,
  crossProduct,
  GramFactor,
  gram,
  Panel,
  standardize,
  variance,
  withPanels,
} from "@causeflow/numerics";
import type { Column } from "./columns.js";
import { applied, diagonalOf, NormalEquations, type Solved } from "./normal-equations.js";

/** Keeps nearly dependent columns solvable, as a share of each one's energy; the products are only single precision. */
export const RIDGE = 1e-5;

/** The rows' groups, numbered from 0 without gaps. */
export interface Groups {
  codes: Int32Array;
  count: number;
}

export const oneGroup = (rows: number): Groups => ({ codes: new Int32Array(rows), count: 1 });

/** The penalties, with what rounding needs beside them. */
export function withRidge({ products }: NormalEquations, penalties?: Float64Array): Float64Array {
  return diagonalOf(products).map((energy, at) => RIDGE * (energy + 1) + (penalties?.[at] ?? 0));
}

/** Its columns should be of a size near 1. The panel lives until the enclosing `withPanels` ends. */
export class Design {
  /** Each column less its groups' means, times the roots of the weights. */
  readonly panel: Panel;
  readonly roots: Float64Array;
  /** Each group's weight. */
  readonly totals: Float64Array;
  /** For each column, its mean in each group. */
  readonly means: Float64Array[];
  readonly gram: Float64Array;

  constructor(
    columns: readonly Column[],
    readonly groups: Groups,
    weights?: Float64Array,
  ) {
    const { codes } = groups;
    const roots = new Float64Array(codes.length).fill(1);
    if (weights) for (let row = 0; row < roots.length; row++) roots[row] = Math.sqrt(weights[row]);
    this.roots = roots;
    this.totals = this.sumsOf(new Float64Array(codes.length).fill(1));
    this.panel = Panel.allocate(codes.length, columns.length);
    this.means = columns.map((column, at) => this.centre(this.panel.column(at), column));
    this.gram = gram(this.panel).slice();
  }

  /** Any subset costs no further pass over the rows. */
  equations(used: readonly number[], response: number): NormalEquations {
    return NormalEquations.among(this.gram, used, response);
  }

  /** Fits a column on the first `width`. `errors` are its residuals, times the roots of the weights. */
  fit(width: number, response: number, penalties?: Float64Array): Solved & { errors: Panel } {
    const equations = this.equations([...Array(width).keys()], response);
    const { coefficients: rough, inverse } = equations.solve(withRidge(equations, penalties));
    const [columns, errors] = [this.panel.slice(0, width), Panel.allocate(this.panel.rows, 1)];
    copyScaled(errors, this.panel.slice(response, response + 1));
    addProduct(errors, columns, rough, -1);
    // A second step undoes the ridge and the rounding, which would show where the noise is slight.
    const gradient = crossProduct(columns, errors).map((product, at) => product - (penalties?.[at] ?? 0) * rough[at]);
    const step = applied(inverse, gradient);
    addProduct(errors, columns, step, -1);
    return { coefficients: rough.map((coefficient, at) => coefficient + step[at]), inverse, errors };
  }

  /** Each group's weighted sum. Rows mostly come in runs of one group, which are summed apart. */
  private sumsOf(column: Column): Float64Array {
    const [{ roots }, { codes, count }] = [this, this.groups];
    const sums = new Float64Array(count);
    for (let row = 0; row < codes.length; ) {
      const group = codes[row];
      let sum = 0;
      for (; row < codes.length && codes[row] === group; row++) sum += roots[row] * roots[row] * column[row];
      sums[group] += sum;
    }
    return sums;
  }

  private centre(out: Float32Array, column: Column): Float64Array {
    const [{ roots, totals }, { codes }] = [this, this.groups];
    const means = this.sumsOf(column);
    for (let group = 0; group < means.length; group++) means[group] /= totals[group];
    for (let row = 0; row < column.length; row++) out[row] = roots[row] * (column[row] - means[codes[row]]);
    return means;
  }
}

/** What is left of each of the `columns`, in its own units, beside those that are `held` and the groups. */
export function remaindersOf(
  columns: readonly Float64Array[],
  held: readonly Column[],
  groups: Groups,
): Float64Array[] {
  return withPanels(() => {
    const design = new Design([...held, ...columns.map(standardize)], groups);
    return columns.map((column, at) => {
      const deviation = Math.sqrt(variance(column));
      return new Float64Array(design.fit(held.length, held.length + at).errors.column(0)).map(
        (left) => left * deviation,
      );
    });
  });
}

/** Least squares of a panel's last column on the others, as they are. `energy` is the sum of squares that is left. */
export function fitLastColumn(panel: Panel): { coefficients: Float64Array; energy: number } {
  const factor = new GramFactor(gram(panel), panel.columns);
  factor.useAll();
  return { coefficients: factor.coefficients().slice(), energy: factor.residualEnergy(panel.columns - 1) };
}
