// The sample in its groups, with the covariates held fixed and the dependence of its rows allowed for.

import type { Variable } from "@causeflow/core";
import { InputError, listed, present } from "@causeflow/core";
import { mean, standardize, subtractLevelMeans } from "@causeflow/numerics";
import { namesOf } from "@causeflow/read";
import { codesOf, indicatorsOf, isFixedWithin, onObserved } from "@causeflow/regression";
import { Timeline } from "@causeflow/time";
import { deviateOf } from "../significance.js";
import type { Adjusted } from "./adjustment.js";
import { Adjustment } from "./adjustment.js";
import { Dependence } from "./dependence.js";
import type { Groups } from "./groups.js";
import type { Sample } from "./sample.js";

/** A covariate with more levels than this is taken out by its means, and not by a column for each. */
const MOST_INDICATORS = 32;
/** Passes between such a covariate's means and the groups', which are enough unless the two nearly coincide. */
const ABSORBING_PASSES = 12;

/** By group, against its baseline. NaN where there are too few rows. */
export interface Differences extends Record<"changes" | "errors" | "freedoms", Float64Array> {
  /** The variance within the groups. */
  noise: number;
}

/** The subjects and the dates of a panel group its rows, as a covariate does. */
function covariatesOf({ context, design: { series, time } }: Sample): Variable[] {
  const groupings = series ? Object.entries({ "the subject": series, ...(time && { "the date": time }) }) : [];
  return [
    ...context,
    ...groupings.map(([name, values]): Variable => ({ name, kind: "categorical", values: codesOf(values) })),
  ];
}

export class Comparison {
  readonly dependence: Dependence;
  readonly timeline?: Timeline;
  private readonly absorbed: Float64Array[];
  private readonly covariates: Adjustment;
  private readonly spent: number;

  constructor(
    readonly sample: Sample,
    readonly groups: Groups,
  ) {
    const levelsIn = (values: Float64Array): number => new Set(present(values)).size;
    const all = covariatesOf(sample).filter(({ values }) => levelsIn(values) > 1);
    const isNested = ({ kind, values }: Variable): boolean =>
      groups.count > 1 && kind === "categorical" && isFixedWithin(groups.codes, values);
    const twins = all.filter(({ values }) => isFixedWithin(values, groups.codes));
    if (twins.length > 0) {
      throw new InputError(
        `${listed(namesOf(twins))} never varies within a condition, so the two cannot be told apart. Leave it out with --exclude.`,
      );
    }
    const crossed = all.filter((covariate) => !isNested(covariate));
    const isLarge = ({ kind, values }: Variable): boolean =>
      kind === "categorical" && levelsIn(values) > MOST_INDICATORS;
    this.absorbed = crossed.filter(isLarge).map(({ values }) => values);
    this.spent = this.absorbed.reduce((sum, codes) => sum + (levelsIn(codes) - 1) / sample.rows, 0);
    const columns = crossed
      .filter((covariate) => !isLarge(covariate))
      .flatMap(({ kind, values }) => (kind === "categorical" ? indicatorsOf(values, MOST_INDICATORS) : [values]))
      .map((column) => this.absorb(onObserved(column, standardize)));
    this.covariates = new Adjustment(groups, columns);
    this.timeline = sample.design.step && new Timeline(sample.design.step);
    this.dependence = new Dependence(
      groups.codes,
      this.timeline,
      all.filter(isNested).map(({ values }) => values),
    );
  }

  /** A column with no covariate left in it. */
  adjusted(values: ArrayLike<number>): Adjusted {
    const leverage = new Float64Array(this.groups.count);
    return this.covariates.of({ values: this.absorb(new Float64Array(values)), leverage, spent: this.spent });
  }

  /**
   * The variance is the larger of the pooled one and Welch's: the first fails where the groups differ in spread, and
   * the second where a small group happens to hold only zeros.
   */
  differences({ values, leverage, spent }: Adjusted): Differences {
    const { own, other } = this.groups.momentsOf(values);
    const { inflation, freedom } = this.dependence.of(() => this.groups.within(values));
    const [changes, errors, freedoms] = [0, 1, 2].map(() => new Float64Array(this.groups.count).fill(Number.NaN));
    for (let group = 1; group < this.groups.count; group++) {
      const [rows, others] = [own.counts[group], other.counts[group]];
      const left = (rows + others - 2) * (1 - spent);
      if (rows < 1 || others < 2 || left < 1) continue;
      const pooled = (own.squares[group] + other.squares[group]) / (rows + others - 2);
      const welch = own.squares[group] / (rows * (rows - 1)) + other.squares[group] / (others * (others - 1));
      const variance = Math.max(pooled * (1 / rows + 1 / others), welch || 0) + pooled * leverage[group];
      changes[group] = own.means[group] - other.means[group];
      errors[group] = Math.sqrt((inflation * variance) / (1 - spent));
      freedoms[group] = Math.min(left, freedom);
    }
    return { changes, errors, freedoms, noise: mean(own.squares.map((sum) => sum || 0)) / mean(own.counts) };
  }

  private absorb(values: Float64Array): Float64Array {
    for (let pass = 0; this.absorbed.length > 0 && pass < ABSORBING_PASSES; pass++) {
      const before = this.groups.within(values);
      const after = before.slice();
      subtractLevelMeans(after, this.absorbed);
      for (let row = 0; row < values.length; row++) values[row] += after[row] - before[row];
    }
    return values;
  }
}

export function deviatesOf({ changes, errors, freedoms }: Differences): Float64Array {
  return changes.map((change, group) => change * 0 + deviateOf(change / errors[group], freedoms[group]));
}
