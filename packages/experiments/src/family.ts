// One variable on its parents, fitted within conditions, and then asked to predict the differences between them.

import { chiSquareTail, standardize } from "@causeflow/numerics";
import { Design } from "@causeflow/regression";
import { Aspect } from "./aspect.js";
import type { ExperimentColumns } from "./experiment.js";
import { type Grouping, groupRows, inLevelOrder } from "./grouping.js";
import { type Fitted, LEAST_VARIANCE, type Shift, shiftsOf } from "./shifts.js";

/** One level's shifts: of the mean and the spread, or of each category's share. */
export interface LevelShifts {
  level: number;
  shifts: Shift[];
}

/** A variable and its parents. `own` has the levels that act on it, whose rows say nothing of its slopes. */
export interface Members {
  child: number;
  parents: readonly number[];
  own: readonly number[];
}

/** Whether a parent matters within conditions, given the others. */
export interface Dependence {
  pValue: number;
  strength: number;
  rows: number;
}

/** The roots of the residuals' sizes, which are nearly Gaussian, as they would be had no mean been fitted. */
function rootsOf(residuals: Float32Array, { starts, levels }: Grouping): Float32Array {
  const roots = new Float32Array(residuals.length);
  let sum = 0;
  for (let group = 0; group < levels.length; group++) {
    const size = starts[group + 1] - starts[group];
    const widening = size > 1 ? Math.sqrt(size / (size - 1)) : 0;
    for (let at = starts[group]; at < starts[group + 1]; at++) {
      roots[at] = Math.sqrt(Math.abs(residuals[at]) * widening);
      sum += roots[at];
    }
  }
  // A level of one row has no spread, and is given the usual one.
  const lone = starts.slice(0, -1).filter((start, group) => starts[group + 1] === start + 1);
  for (const at of lone) roots[at] = sum / (roots.length - lone.length);
  return roots;
}

/** It lives until the enclosing `withPanels` ends, and has no fits unless it has some freedom. */
export class Family {
  readonly grouping: Grouping;
  readonly freedom: number;
  /** The design's columns for the context, and for each parent: all of them, and those that are always kept. */
  private readonly context: number[];
  private readonly terms: { all: number[]; plain: number[] }[] = [];
  private readonly means: Aspect[] = [];
  private readonly hasSpread: boolean;
  private readonly hiddenCauses: number;

  constructor(
    private readonly source: ExperimentColumns,
    { child, parents, own }: Members,
    /** Ancestors that share a hidden cause with the child. Their noise stands in for it, as a control function. */
    partners: readonly Members[] = [],
  ) {
    const { experiment, factors, covariates } = source;
    const isContinuous = (variable: number): boolean => experiment.variables[variable].kind === "continuous";
    this.grouping = groupRows(experiment, [child, ...parents], own);
    const columns = [...factors, ...partners.map((partner) => new Family(source, partner).noise())];
    this.hiddenCauses = columns.length;
    columns.push(...covariates);
    this.context = [...columns.keys()];
    for (const parent of parents) {
      const all = source.of(parent).map((column) => columns.push(column) - 1);
      this.terms.push({ all, plain: isContinuous(parent) ? all.slice(0, 1) : all });
    }
    const { places, groups, weights, fitted, fittedRows } = this.grouping;
    this.freedom = fittedRows - fitted - columns.length;
    this.hasSpread = isContinuous(child);
    if (this.freedom <= 0) return;
    const ordered = (column: Float64Array): Float32Array => inLevelOrder(experiment, column);
    const design = new Design(columns.map(ordered), groups, weights, places);
    const responses = source.of(child).slice(0, this.hasSpread ? 1 : undefined);
    this.means = responses.map((column) => new Aspect(design, this.grouping, ordered(column), places));
  }

  /** Each group's shifts, given the first `count` parents; or with the last of them `bypassed`, as if it had not moved. */
  shifts(count = this.terms.length): (group: number, bypassed?: boolean) => LevelShifts {
    const fits = this.means.map((aspect) => this.fit(aspect, count, true));
    if (this.hasSpread) fits.push(this.fit(this.spreadOf(fits[0].residuals), count, false));
    const aspects = fits.map((fit) => shiftsOf(fit, this.source.experiment.isControl));
    return (group, bypassed) => ({
      level: this.grouping.levels[group],
      shifts: aspects.map((shiftOf) => shiftOf(group, bypassed ? this.terms[count - 1].all : [])),
    });
  }

  /** The child's standardized residual in each row of the experiment that was fitted, and 0 in the others. */
  noise(): Float64Array {
    const noise = new Float64Array(this.source.experiment.rows);
    if (this.means.length === 0) return noise;
    const { residuals } = this.fit(this.means[0], this.terms.length, true);
    for (const [at, value] of standardize(residuals.subarray(0, this.grouping.fittedRows)).entries()) {
      noise[this.grouping.rows[at]] = value;
    }
    return noise;
  }

  /** Of the last parent: the best of its line and its curve, on the mean and on the spread, after Bonferroni. */
  dependence(): Dependence {
    const { means, terms, freedom } = this;
    const { all, plain } = terms[terms.length - 1];
    const others = [...this.context, ...terms.slice(0, -1).flatMap((term) => term.all)];
    const left = this.hasSpread && means[0].residualsOf(means[0].solve([...others, ...all]));
    const aspects = left ? [...means, this.spreadOf(left)] : means;
    const tests = aspects.flatMap((aspect) => {
      const before = aspect.total - aspect.solve(others).explained + LEAST_VARIANCE * freedom;
      return (plain.length < all.length ? [plain, all] : [all]).map((added) => {
        const after = aspect.total - aspect.solve([...others, ...added]).explained + LEAST_VARIANCE * freedom;
        const share = Math.min(1 - LEAST_VARIANCE, Math.max(0, 1 - after / before));
        return { share, pValue: added.length > 0 ? chiSquareTail(-freedom * Math.log1p(-share), added.length) : 1 };
      });
    });
    return {
      pValue: Math.min(1, ...tests.map(({ pValue }) => pValue * tests.length)),
      strength: Math.sqrt(Math.max(0, ...tests.map(({ share }) => share))),
      rows: this.grouping.fittedRows,
    };
  }

  private spreadOf(residuals: Float32Array): Aspect {
    return new Aspect(this.means[0].design, this.grouping, rootsOf(residuals, this.grouping));
  }

  /** Starts from every curve, and gives up each that does not pay its way by Schwarz's criterion. */
  private fit(response: Aspect, count: number, keepsLines: boolean): Fitted {
    const terms = this.terms.slice(0, count);
    let solution = response.solve([...this.context, ...terms.flatMap(({ all }) => all)]);
    const price = (Math.log(this.grouping.fittedRows) * (response.total - solution.explained)) / this.freedom;
    const bends = terms.map(({ all, plain }) => all.slice(plain.length));
    for (const spare of keepsLines ? bends : [...bends, ...terms.map(({ plain }) => plain)]) {
      const simpler = response.solve(solution.used.filter((column) => !spare.includes(column)));
      if (solution.explained - simpler.explained <= price * spare.length) solution = simpler;
    }
    const hidden = solution.coefficients.slice(0, this.hiddenCauses).reduce((sum, slope) => sum + slope ** 2, 0);
    return { response, solution, hidden, bends: bends.flat(), residuals: response.residualsOf(solution) };
  }
}
