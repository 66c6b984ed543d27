// What acting on one variable does to each of the others, from all the guides for it together.
import type { Experiment } from "./experiment.js";
import { type Profile, sumBy } from "./profile.js";

/** A shift of this many standard errors is plain to see. */
export const CLEAR_SHIFT = 3;
/** One guide may hit something else, so a shift counts for at most this many times what the other guides show. */
const CORROBORATION = 2;

/** Straying is read from the smallest quarter of the shifts, which are seldom real. This is that quartile for a Gaussian. */
const QUARTILE_SIZE = 0.3186;
/** Real effects alone may give that quartile this many times the variance that sampling does. */
const USUAL_EXCESS = 2;

/** In units of the moved variable's spread. */
export interface Total {
  shift: number;
  error: number;
  /** In standard errors, with the shift's sign. */
  score: number;
  /** The level that shows it best. */
  level: number;
}

export class Totals {
  /** For each variable, the levels that are said to act on it and on nothing else. */
  readonly guides: number[][];
  /** The score beyond which one of this many variables has seldom moved by chance. */
  readonly clear: number;
  /** The variance by which a typical level strays beyond sampling, as days, plates and blunt drugs make it. */
  private readonly straying: number;

  constructor(
    { namedIn, isControl }: Experiment,
    readonly profiles: readonly (Profile | null)[],
  ) {
    const targets = isControl.map(() => 0);
    for (const level of namedIn.flat()) targets[level]++;
    this.guides = namedIn.map((levels) => levels.filter((level) => targets[level] === 1));
    const excesses = profiles.flatMap(
      (profile, variable) =>
        profile?.shifts.flatMap((shift, level) =>
          isControl[level] || namedIn[variable].includes(level) || profile.sizes[level] === 0
            ? []
            : [(shift / QUARTILE_SIZE) ** 2 - USUAL_EXCESS / profile.sizes[level]],
        ) ?? [],
    );
    this.clear = Math.sqrt(CLEAR_SHIFT ** 2 + 2 * Math.log(profiles.length));
    this.straying = Math.max(0, new Float64Array(excesses).sort()[excesses.length >> 2] ?? 0);
  }

  /** The variable's shift in these levels together. Undefined if they have no reading of it. */
  within(levels: readonly number[], variable: number): Total | undefined {
    const profile = this.profiles[variable];
    const seen = levels.filter((level) => profile?.sizes[level]);
    if (!profile || seen.length === 0) return undefined;
    const weightOf = (level: number): number => 1 / (1 / profile.sizes[level] + this.straying);
    const weight = sumBy(seen, weightOf);
    const shift = sumBy(seen, (level) => weightOf(level) * profile.shifts[level]) / weight;
    const error = Math.sqrt(1 / weight + 1 / profile.rows);
    const partOf = (level: number): number => shift * profile.shifts[level] * weightOf(level);
    const level = seen.reduce((best, each) => (partOf(each) > partOf(best) ? each : best));
    // A spread that rests on few rows makes large ratios common, as in Student's law.
    const score = Math.sign(shift) * Math.sqrt(profile.rows * Math.log1p((shift / error) ** 2 / profile.rows));
    return { shift, error, score, level };
  }

  /** The target's shift under the source's guides. */
  of(source: number, target: number): Total | undefined {
    const total = this.within(this.guides[source], target);
    if (!total || source === target) return total;
    const others = this.guides[source].filter((level) => level !== total.level);
    const [own, rest] = [source, target].map((variable) => this.within(others, variable));
    if (!rest || Math.abs(own?.score ?? 0) < CLEAR_SHIFT) return total;
    const sign = Math.sign(total.score);
    return { ...total, score: sign * Math.min(sign * total.score, CORROBORATION * Math.max(0, sign * rest.score)) };
  }
}
