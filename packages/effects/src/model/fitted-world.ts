// The mechanisms of one data set, each fitted when it is first needed.

import { type Dataset, InputError, listed, MIN_ROWS, quoted } from "@causeflow/core";
import { deriveSeed } from "@causeflow/numerics";
import { fitContinuous } from "./continuous.js";
import { fitDiscrete } from "./discrete.js";
import type { Besides, Family } from "./family.js";
import { type Exposure, familyOf } from "./family.js";
import type { FittedMechanism } from "./mechanism.js";
import type { Covariate } from "./readings.js";
import { hasOrder, Readings } from "./readings.js";
import type { StraightFit } from "./straight.js";
import { comesToRest, straightMechanism } from "./straight.js";
import { needsStraightFit, straightFitsOf } from "./straight-fits.js";
import type { FamilyQuestion, MechanismQuestion } from "./structure.js";

export class FittedWorld {
  readonly readings: Readings;
  private readonly fitted = new Map<string, FittedMechanism>();
  private readonly straight = new Map<string, StraightFit[] | undefined>();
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

  /** The same data with a line in place of any bent trend; undefined if there is none. */
  withStraightTrend(): FittedWorld | undefined {
    const { context = [], design } = this.dataset;
    const [kept, values] = [context.filter(({ bent }: Covariate) => !bent), design?.time ?? design?.step];
    if (kept.length === context.length || !values) return undefined;
    const line: Covariate = { name: "trend", kind: "continuous", role: "context", straight: true, values };
    return new FittedWorld(
      { ...this.dataset, context: [...kept, line] },
      this.targeting,
      deriveSeed(this.seed, "line"),
    );
  }

  /** Undefined if too few rows have the variable and its parents. */
  family(question: FamilyQuestion, besides?: Besides): Family | undefined {
    return familyOf(this.readings, question, this.exposureOf(question), besides);
  }

  neededFamily(question: FamilyQuestion, besides?: Besides): Family {
    return this.family(question, besides) ?? this.refuse(question);
  }

  canFit(question: MechanismQuestion): boolean {
    if (this.fitted.has(JSON.stringify(question))) return true;
    if (!this.family(question)) return false;
    return !needsStraightFit(question) || this.straightFits(question) !== undefined;
  }

  mechanism(question: MechanismQuestion): FittedMechanism {
    const key = JSON.stringify(question);
    const mechanism = this.fitted.get(key) ?? this.fit(question);
    this.fitted.set(key, mechanism);
    return mechanism;
  }

  /** The members of a loop share theirs. */
  straightFits(question: MechanismQuestion): StraightFit[] | undefined {
    const key = JSON.stringify(question.loop?.members ?? question);
    if (!this.straight.has(key)) {
      this.straight.set(
        key,
        straightFitsOf(this.readings, question, (child) => this.targeting[child]),
      );
    }
    return this.straight.get(key);
  }

  private fit(question: MechanismQuestion): FittedMechanism {
    const { variables } = this.dataset;
    const [variable, family] = [variables[question.child], this.neededFamily(question)];
    const members = question.loop?.members.map(({ child }) => variables[child]) ?? [];
    const loop = `The loop of ${listed(members.map(({ name }) => name))}`;
    if (!members.every(hasOrder)) throw new InputError(`${loop} has unordered levels in it, and so no resting point.`);
    if (needsStraightFit(question) && hasOrder(variable)) {
      const fits = this.straightFits(question) ?? this.refuse(question);
      const isKnown = !fits.some(({ remarks }) => remarks.some(({ unbounded }) => unbounded));
      if (question.loop && isKnown && !comesToRest(fits, question.loop.free)) {
        throw new InputError(
          `${loop} has no resting point: by the fitted slopes, a change comes back round it larger each time.`,
        );
      }
      return straightMechanism(family, question, fits);
    }
    if (variable.kind === "continuous") return fitContinuous(family);
    return fitDiscrete(family, hasOrder(variable), deriveSeed(this.seed, "levels", question.child));
  }

  private refuse({ child }: FamilyQuestion): never {
    throw new InputError(
      `Too few rows have ${quoted(this.dataset.variables[child].name)} and all its parents, outside the conditions that target it. A fit needs ${MIN_ROWS}, and more than it has parents and groups.`,
    );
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
