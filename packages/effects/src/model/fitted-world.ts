// The mechanisms of one data set, each fitted when it is first needed.
import { type Dataset, InputError, MIN_ROWS, quoted } from "@causeflow/core";
import { deriveSeed } from "@causeflow/numerics";
import { fitContinuous } from "./continuous.js";
import { fitDiscrete } from "./discrete.js";
import { type Exposure, familyOf } from "./family.js";
import type { FittedMechanism } from "./mechanism.js";
import { hasOrder, Readings } from "./readings.js";
import type { FamilyQuestion } from "./structure.js";

export class FittedWorld {
  readonly readings: Readings;
  private readonly fitted = new Map<string, FittedMechanism>();
  private readonly targeted: Set<number>[];

  constructor(
    readonly dataset: Dataset,
    /** For each variable, the codes of the conditions that act on it directly. */
    private readonly targeting: readonly (readonly number[])[],
    readonly seed: number,
  ) {
    this.readings = new Readings(dataset);
    this.targeted = targeting.map((codes) => new Set(codes));
  }

  /** Whether the row's condition sets this variable, so that it does not follow its parents there. */
  isTarget(variable: number, row: number): boolean {
    const { condition } = this.dataset.design ?? {};
    return condition !== undefined && this.targeted[variable].has(condition.codes[row]);
  }

  /** Whether enough rows have the variable and its parents. */
  canFit(question: FamilyQuestion): boolean {
    return (
      this.fitted.has(JSON.stringify(question)) ||
      familyOf(this.readings, question, this.exposureOf(question)) !== undefined
    );
  }

  mechanism(question: FamilyQuestion): FittedMechanism {
    const key = JSON.stringify(question);
    const mechanism = this.fitted.get(key) ?? this.fit(question);
    this.fitted.set(key, mechanism);
    return mechanism;
  }

  private fit(question: FamilyQuestion): FittedMechanism {
    const variable = this.dataset.variables[question.child];
    const family = familyOf(this.readings, question, this.exposureOf(question));
    if (!family) {
      throw new InputError(
        `Too few rows have ${quoted(variable.name)} and all its parents, outside the conditions that target it. A fit needs ${MIN_ROWS}, and more than it has parents and groups.`,
      );
    }
    if (variable.kind === "continuous") return fitContinuous(family);
    return fitDiscrete(family, hasOrder(variable), deriveSeed(this.seed, "levels", question.child));
  }

  /** A parent's knock-out is the best evidence of its effect, so it is compared with the largest untargeted condition. */
  private exposureOf({ child, parents }: FamilyQuestion): Exposure {
    const targeted = this.targeting[child];
    const moving = parents
      .flatMap(({ variable }) => this.targeting[variable])
      .filter((code) => !targeted.includes(code));
    const { condition } = this.dataset.design ?? {};
    if (!condition || moving.length === 0) return { targeted };
    const counts = condition.levels.map(() => 0);
    for (const code of condition.codes) counts[code]++;
    for (const code of this.targeting.flat()) counts[code] = 0;
    const baseline = counts.reduce((best, count, code) => (count > counts[best] ? code : best), 0);
    return { targeted, informative: [...(counts[baseline] > 0 ? [baseline] : []), ...new Set(moving)] };
  }
}
