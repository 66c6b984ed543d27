// Weighted least squares that grows a block of columns at a time, and the test of one more block.

import { spreadOut } from "@causeflow/core";
import {
  addSquares,
  chiSquareTail,
  copyScaled,
  crossProduct,
  gram,
  multiplyRows,
  orthonormalize,
  Panel,
  projectOff,
  withPanels,
} from "@causeflow/numerics";
import { type Block, Loader } from "./loader.js";
import { diagonalOf, NormalEquations } from "./normal-equations.js";

export type { Block };

export interface BlockTest {
  pValue: number;
  /** -log(pValue), which still ranks blocks whose p-values are too small for a double. */
  surprise: number;
  /** The absolute partial correlation. */
  strength: number;
  /** Of the block's first column. */
  sign: number;
}

/** A column with less than this share of its energy left is in the fit already. */
const SPENT = 1e-5;
/** A block is tested only if this many degrees of freedom remain beside it. */
const LEAST_FREEDOM = 8;
/** Bounds how far one row's leverage can raise its weight in the variance. */
const LEAST_UNLEVERED = 0.1;
/** Keeps the variance of a perfect fit, and a singular matrix, invertible in single precision. */
const RIDGE = 1e-6;

const NOTHING: BlockTest = { pValue: 1, surprise: 0, strength: 0, sign: 0 };

export function energyOf(column: ArrayLike<number>): number {
  let sum = 0;
  for (let row = 0; row < column.length; row++) sum += column[row] * column[row];
  return sum;
}

function solve(products: Float64Array, along: Float64Array): number[] {
  const ridge = diagonalOf(products).map((energy) => RIDGE * energy + 1e-30);
  return [...new NormalEquations(products, along).solve(ridge).coefficients];
}

/** Wald's statistic with the HC3 sandwich variance (MacKinnon and White, 1985), for orthonormal columns. */
function sandwichStatistic(block: Panel, slopes: Float64Array, residual: Panel): number {
  const [leverage, weighted] = [Panel.filled(block.rows, 1, 0), Panel.allocate(block.rows, block.columns)];
  addSquares(leverage, block);
  const [levers, errors] = [leverage.column(0), residual.column(0)];
  for (let row = 0; row < errors.length; row++) errors[row] /= Math.max(LEAST_UNLEVERED, 1 - levers[row]);
  multiplyRows(weighted, block, residual);
  return solve(gram(weighted), slopes).reduce((sum, value, at) => sum + value * slopes[at], 0);
}

/** A fitted regression. It lives in the kernels' memory, until the enclosing `withPanels` ends. */
export class Fit {
  private constructor(
    private readonly loader: Loader,
    private readonly bases: readonly Panel[],
    private readonly residual: Panel,
  ) {}

  /** The fit of a constant, on the rows that have the target and all of the `needed` columns. */
  static of(target: Float64Array, weights?: Float64Array, needed: readonly Block[] = []): Fit {
    const usable = target.slice();
    for (const { columns, at } of needed) {
      for (let row = 0; row < usable.length; row++) usable[row] += columns[0]?.[at ? at[row] : row] ?? Number.NaN;
    }
    const all = new Int32Array(target.length);
    let count = 0;
    for (let row = 0; row < usable.length; row++) if (!Number.isNaN(usable[row])) all[count++] = row;
    const loader = new Loader(all.subarray(0, count), target.length, weights);
    const empty = new Fit(loader, [], loader.load([{ columns: [target] }]));
    return empty.with([{ columns: [new Float32Array(target.length).fill(1)] }]);
  }

  get rows(): Int32Array {
    return this.loader.rows;
  }

  /** The degrees of freedom that are left. */
  get freedom(): number {
    return this.bases.reduce((left, basis) => left - basis.columns, this.rows.length);
  }

  /** Twice the negative log-likelihood, up to a constant. */
  get deviance(): number {
    return this.rows.length * Math.log(gram(this.residual)[0]);
  }

  with(blocks: readonly Block[]): Fit {
    const basis = this.novelPart(blocks);
    if (basis.columns === 0) return this;
    const residual = this.residualCopy();
    projectOff(residual, basis);
    return new Fit(this.loader, [...this.bases, basis], residual);
  }

  /**
   * Tests whether the block adds to the fit, by the lesser of the classical statistic and the sandwich one: the first
   * fails where the noise varies in size, and the second where a few rows carry the block.
   */
  test(block: Block): BlockTest {
    return withPanels(() => {
      const basis = this.novelPart([block]);
      const freedom = this.freedom - basis.columns;
      const energy = gram(this.residual)[0];
      if (basis.columns === 0 || freedom < LEAST_FREEDOM || !(energy > 0)) return NOTHING;
      const residual = this.residualCopy();
      const slopes = projectOff(residual, basis);
      const share = Math.min(1 - RIDGE, energyOf(slopes) / energy);
      const sandwich = sandwichStatistic(basis, slopes, residual) / this.rows.length;
      // As a likelihood ratio, whose chi-square tail holds for few rows too.
      const statistic = freedom * Math.log1p(Math.min(share / (1 - share), sandwich || 0));
      const pValue = chiSquareTail(statistic, basis.columns);
      const surprise = pValue > 0 ? -Math.log(pValue) : statistic / 2 - (basis.columns / 2 - 1) * Math.log(statistic);
      return { pValue, surprise, strength: Math.sqrt(share), sign: Math.sign(slopes[0]) };
    });
  }

  /** The coefficient of each of the blocks' columns, were they all added. */
  coefficients(blocks: readonly Block[]): number[] {
    return withPanels(() => {
      const panel = this.loader.load(blocks);
      for (const basis of this.bases) projectOff(panel, basis);
      return solve(gram(panel), crossProduct(panel, this.residual));
    });
  }

  /** The residual of every row, times its weight; 0 in the rows that are not used. */
  weightedResiduals(): Float32Array {
    return spreadOut(this.residual.column(0), { count: this.rows.length, picked: this.rows }, this.loader.total);
  }

  /** The residual of every row, in the target's units; NaN in the rows that are not used. */
  residuals(): Float64Array {
    const { rows, weights } = this.loader;
    const [result, errors] = [new Float64Array(this.loader.total).fill(Number.NaN), this.residual.column(0)];
    for (let at = 0; at < rows.length; at++) result[rows[at]] = errors[at] / (weights ? weights[rows[at]] : 1);
    return result;
  }

  private residualCopy(): Panel {
    const copy = Panel.allocate(this.rows.length, 1);
    copyScaled(copy, this.residual);
    return copy;
  }

  /** An orthonormal basis of what the blocks have beyond the fit. */
  private novelPart(blocks: readonly Block[]): Panel {
    const panel = this.loader.load(blocks);
    if (panel.columns === 0 || panel.rows === 0) return panel.slice(0, 0);
    const energies = Array.from({ length: panel.columns }, (_, at) => gram(panel.slice(at, at + 1))[0]);
    for (const basis of this.bases) projectOff(panel, basis);
    for (const [at, energy] of energies.entries()) {
      if (!(gram(panel.slice(at, at + 1))[0] > SPENT * energy)) panel.column(at).fill(0);
    }
    return panel.slice(0, orthonormalize(panel).length);
  }
}
