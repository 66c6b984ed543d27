// Weighted least squares that grows a block of columns at a time, and the test of one more block.

import { spreadOut } from "@causeflow/core";
import {
  addProduct,
  addSquares,
  chiSquareTail,
  copyScaled,
  crossProduct,
  gram,
  inverseRoots,
  multiplyRows,
  orthonormalize,
  Panel,
  projectOff,
  withPanels,
} from "@causeflow/numerics";
import type { Column } from "./columns.js";
import { type Block, Loader, rowsWith } from "./loader.js";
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
export const SPENT = 1e-5;
/** A block is tested only if this many degrees of freedom remain beside it. */
const LEAST_FREEDOM = 8;
/** Bounds how far one row's leverage can raise its weight in the variance. */
const LEAST_UNLEVERED = 0.1;
/** Keeps the variance of a perfect fit, and a singular matrix, invertible in single precision. */
const RIDGE = 1e-6;

const NOTHING: BlockTest = { pValue: 1, surprise: 0, strength: 0, sign: 0 };

export function energyOf(column: Column | number[]): number {
  let sum = 0;
  for (let row = 0; row < column.length; row++) sum += column[row] * column[row];
  return sum;
}

/** -log of a chi-square statistic's p-value, also where that is too small for a double. */
export function surpriseOf(statistic: number, degrees: number): number {
  const pValue = chiSquareTail(statistic, degrees);
  return pValue > 0 ? -Math.log(pValue) : statistic / 2 - (degrees / 2 - 1) * Math.log(statistic);
}

function solve(products: Float64Array, along: Float64Array): number[] {
  const ridge = diagonalOf(products).map((energy) => RIDGE * energy + 1e-30);
  return [...new NormalEquations(products, along).solve(ridge).coefficients];
}

/** Wald's statistic with the HC3 sandwich variance (MacKinnon and White, 1985), for orthonormal columns. */
function sandwichStatistic(block: Panel, slopes: Float64Array, residual: Panel): number {
  const [leverage, weighted] = [Panel.filled(block.rows, 1, 0), Panel.allocate(block.rows, block.columns)];
  addSquares(leverage, block);
  inverseRoots(leverage, leverage, -1, LEAST_UNLEVERED);
  multiplyRows(leverage, leverage, leverage);
  multiplyRows(residual, residual, leverage);
  multiplyRows(weighted, block, residual);
  return solve(gram(weighted), slopes).reduce((sum, value, at) => sum + value * slopes[at], 0);
}

function energiesOf(panel: Panel): number[] {
  const energies: number[] = [];
  for (let at = 0; at < panel.columns; at++) energies.push(gram(panel.slice(at, at + 1))[0]);
  return energies;
}

/** Columns less their parts along some bases, and the energy that each of its columns had before. */
interface Remainder {
  panel: Panel;
  energies: number[];
}

/** Blocks that are rid of the first `cleared` bases already. */
interface Held {
  remainders: ReadonlyMap<Block, Remainder>;
  cleared: number;
}

/** A fitted regression. It lives in the kernels' memory, until the enclosing `withPanels` ends. */
export class Fit {
  private constructor(
    readonly loader: Loader,
    /** Orthonormal, together. */
    readonly bases: readonly Panel[],
    readonly residual: Panel,
    private readonly held?: Held,
  ) {}

  /** The fit of a constant, on the rows that have the target and all of the `needed` columns. */
  static of(target: Float64Array, weights?: Float64Array, needed: readonly Block[] = []): Fit {
    const loader = new Loader(rowsWith([{ columns: [target] }, ...needed], target.length), target.length, weights);
    const [residual, constant] = [loader.loadOnce(target), loader.weighed(Panel.filled(loader.rows.length, 1, 1))];
    const basis = constant.slice(0, constant.rows && orthonormalize(constant).length);
    projectOff(residual, basis);
    return new Fit(loader, basis.columns > 0 ? [basis] : [], residual);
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
    return new Fit(this.loader, [...this.bases, basis], residual, this.held);
  }

  /** The same fit, made ready for many questions about these blocks: each is cleared of it once, and all together. */
  holding(blocks: readonly Block[]): Fit {
    const { panel, energies } = this.remainderOf(blocks);
    const remainders = new Map<Block, Remainder>();
    let end = 0;
    for (const block of blocks) {
      const start = end;
      end += block.columns.length;
      remainders.set(block, { panel: panel.slice(start, end), energies: energies.slice(start, end) });
    }
    return new Fit(this.loader, this.bases, this.residual, { remainders, cleared: this.bases.length });
  }

  /**
   * Tests whether the block adds to the fit, by the lesser of the classical statistic and the sandwich one: the first
   * fails where the noise varies in size, and the second where a few rows carry the block. If the first misses
   * the `level`, that is all that the caller needs to know.
   */
  test(block: Block, level = 1): BlockTest {
    return withPanels(() => {
      const basis = this.novelPart([block]);
      const freedom = this.freedom - basis.columns;
      const energy = gram(this.residual)[0];
      if (basis.columns === 0 || freedom < LEAST_FREEDOM || !(energy > 0)) return NOTHING;
      const slopes = crossProduct(basis, this.residual);
      const share = Math.min(1 - RIDGE, energyOf(slopes) / energy);
      if (level < 1 && chiSquareTail(-freedom * Math.log1p(-share), basis.columns) > level) return NOTHING;
      const residual = this.residualCopy();
      addProduct(residual, basis, slopes, -1);
      const sandwich = sandwichStatistic(basis, slopes, residual) / this.rows.length;
      // As a likelihood ratio, whose chi-square tail holds for few rows too.
      const statistic = freedom * Math.log1p(Math.min(share / (1 - share), sandwich || 0));
      const surprise = surpriseOf(statistic, basis.columns);
      return { pValue: Math.exp(-surprise), surprise, strength: Math.sqrt(share), sign: Math.sign(slopes[0]) };
    });
  }

  /** The coefficient of each of the blocks' columns, were they all added. */
  coefficients(blocks: readonly Block[]): number[] {
    return withPanels(() => {
      const { panel } = this.remainderOf(blocks);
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

  private remainderOf(blocks: readonly Block[]): Remainder {
    const held = blocks.flatMap((block) => this.held?.remainders.get(block) ?? []);
    const isHeld = held.length === blocks.length;
    const panel = isHeld
      ? Panel.joined(
          this.rows.length,
          held.map((each) => each.panel),
        )
      : this.loader.load(blocks);
    const energies = isHeld ? held.flatMap((each) => each.energies) : energiesOf(panel);
    for (const basis of this.bases.slice(isHeld ? this.held?.cleared : 0)) projectOff(panel, basis);
    return { panel, energies };
  }

  /** An orthonormal basis of what the blocks have beyond the fit. */
  private novelPart(blocks: readonly Block[]): Panel {
    const { panel, energies } = this.remainderOf(blocks);
    if (panel.rows === 0) return panel.slice(0, 0);
    for (const [at, left] of energiesOf(panel).entries()) if (!(left > SPENT * energies[at])) panel.column(at).fill(0);
    return panel.slice(0, orthonormalize(panel).length);
  }
}
