// Analysis of covariance. Slopes are fitted within the groups, so that no difference between them can bend one.

import { gram, invertInPlace, Panel, subtract, withPanels } from "@causeflow/numerics";
import { countPresent } from "@causeflow/read";
import { energyOf, Fit, zeroFilled } from "@causeflow/regression";
import type { Groups } from "./groups.js";

/** As a share of a column's whole energy: what rounding leaves of one that is fixed within the groups. */
const ROUNDING = 1e-10;
/** Keeps the matrix of such columns invertible. A difference along one of them is then all but unknown. */
const RIDGE = 1e-6;

/** A column with others held fixed. */
export interface Adjusted {
  values: Float64Array;
  /** By group: what the doubt about the slopes adds to the variance of its difference, for noise of variance 1. */
  leverage: Float64Array;
  /** The share of the rows' degrees of freedom that the fit has used. */
  spent: number;
}

function maskedBy(values: Float64Array, others: readonly Float64Array[]): Float64Array {
  const masked = values.slice();
  for (const other of others) for (let row = 0; row < masked.length; row++) masked[row] += 0 * other[row];
  return masked;
}

/** Holds some columns fixed, on the rows that have them all. */
export class Adjustment {
  private readonly centred: Float64Array[];
  private readonly leverage: Float64Array;
  /** 0, or NaN in the rows that are not used. */
  private readonly mask: Float64Array;

  constructor(
    private readonly groups: Groups,
    private readonly columns: readonly Float64Array[],
    gaps?: Float64Array,
  ) {
    this.mask = maskedBy(new Float64Array(groups.codes.length), gaps ? [gaps, ...columns] : columns);
    const masked = columns.map((column) => maskedBy(column, [this.mask]));
    const energies = masked.map((column) => energyOf(zeroFilled(column)));
    this.centred = masked.map((column, at) => {
      const centred = zeroFilled(groups.within(column));
      return energyOf(centred) > ROUNDING * energies[at] ? centred : centred.fill(0);
    });
    this.leverage = columns.length > 0 ? this.leverageOf(masked, energies) : new Float64Array(groups.count);
  }

  of(target: Adjusted): Adjusted {
    const { groups, columns, mask } = this;
    if (columns.length === 0) return target;
    const values = maskedBy(target.values, [mask]);
    const rows = countPresent(values);
    if (rows < countPresent(mask)) return new Adjustment(groups, columns, values).of(target);
    const slopes = withPanels(() => Fit.of(groups.within(values)).coefficients([{ columns: this.centred }]));
    for (const [at, column] of columns.entries()) subtract(values, slopes[at], column);
    return {
      values,
      leverage: target.leverage.map((earlier, group) => earlier + this.leverage[group]),
      spent: target.spent + columns.length / Math.max(1, rows - groups.count),
    };
  }

  /** d'(X'X)⁻¹d, where d is how far the columns' own means differ. */
  private leverageOf(masked: Float64Array[], energies: number[]): Float64Array {
    const size = masked.length;
    const inverse = withPanels(() => gram(Panel.of(this.centred)).slice());
    for (const [at, energy] of energies.entries()) inverse[at * size + at] += RIDGE * energy || 1;
    invertInPlace(inverse, size);
    const apart = masked.map((column) => {
      const { own, other } = this.groups.momentsOf(column);
      return own.means.map((mean, group) => mean - other.means[group]);
    });
    return new Float64Array(this.groups.count).map((sum, group) => {
      for (let i = 0; i < size; i++)
        for (let j = 0; j <= i; j++)
          sum += (i === j ? 1 : 2) * apart[i][group] * inverse[i * size + j] * apart[j][group];
      return sum;
    });
  }
}
