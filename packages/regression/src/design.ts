// Weighted columns with an intercept for each group of rows, of which any can be fitted on any others.
import {
  addProduct,
  copyScaled,
  crossProduct,
  divideRows,
  GramFactor,
  gram,
  multiplyRows,
  Panel,
  RowGroups,
  squareRoots,
  standardize,
  variance,
  withPanels,
} from "@causeflow/numerics";
import type { Column } from "./columns.js";
import { applied, diagonalOf, NormalEquations, type Solved } from "./normal-equations.js";

/** Keeps nearly dependent columns solvable, as a share of each one's energy; the products are only single precision. */
export const RIDGE = 1e-5;

/** Only keeps a panel's padding from being divided by zero. */
const LEAST_ROOT = 1e-30;

/** The rows' groups, numbered from 0 without gaps. */
export interface Groups {
  codes: Int32Array;
  count: number;
  /** If they are short histories, and the fit is given their past: the same rows by the halves of each. */
  halves?: Groups;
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
  readonly roots: Panel;
  /** Each group's weight. */
  readonly totals: Float64Array;
  /** For each column, its mean in each group. */
  readonly means: Float64Array[];
  readonly gram: Float64Array;

  private readonly grouped: RowGroups;
  private readonly weights?: Panel;

  /** With `picked`, the rows are those positions of the columns. */
  constructor(
    columns: readonly Column[],
    readonly groups: Groups,
    weights?: Column,
    picked?: Int32Array,
  ) {
    this.weights = weights && Panel.of([weights]);
    this.roots = Panel.filled(groups.codes.length, 1, 1);
    this.grouped = new RowGroups(groups.codes, groups.count);
    [this.totals] = this.grouped.sumsOf(this.weights ?? this.roots);
    if (this.weights) squareRoots(this.roots, this.weights);
    ({ panel: this.panel, means: this.means } = this.centred(columns, picked));
    this.gram = gram(this.panel).slice();
  }

  /** Further columns, made ready as the design's own are. */
  centred(columns: readonly Column[], picked?: Int32Array): Pick<Design, "panel" | "means"> {
    const panel = Panel.allocate(this.roots.rows, columns.length);
    for (const [at, column] of columns.entries()) panel.set(at, column, picked);
    const means = withPanels(() => {
      const weighted = this.weights ? Panel.allocate(panel.rows, panel.columns) : panel;
      if (this.weights) multiplyRows(weighted, panel, this.weights);
      return this.grouped.sumsOf(weighted);
    });
    for (const [at, sums] of means.entries()) {
      for (let group = 0; group < sums.length; group++) sums[group] /= this.totals[group];
      this.grouped.subtract(panel.slice(at, at + 1), sums);
    }
    if (this.weights) multiplyRows(panel, panel, this.roots);
    return { panel, means };
  }

  /** A single column without the roots of the weights. */
  unweighted(column: Panel): Panel {
    const plain = Panel.allocate(column.rows, 1);
    divideRows(plain, column, this.roots, LEAST_ROOT);
    return plain;
  }

  /** Each row's share of its group's weight. */
  groupLeverages(): Panel {
    const shares = Panel.filled(this.roots.rows, 1, 0);
    this.grouped.subtract(
      shares,
      this.totals.map((total) => -1 / total),
    );
    if (this.weights) multiplyRows(shares, shares, this.weights);
    return shares;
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
