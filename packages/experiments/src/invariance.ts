// A variable given its parents is the same in every condition, except where it is a target (Peters, Bühlmann and
// Meinshausen, 2016; Mooij, Magliacane and Claassen, 2020). This prices the exceptions.
import { sum } from "@causeflow/core";
import type { Experiment } from "./experiment.js";
import type { LevelShifts } from "./family.js";
import type { CauseAnswer, CauseQuestion, FamilyAnswer } from "./questions.js";
import type { Shift } from "./shifts.js";
import type { Support } from "./verdict.js";

/**
 * What a parent's move does, as a multiple of what its slope predicts: how likely that is, and how closely it holds.
 * Noisy readings flatten a slope, and curves level off, but the effect keeps its sign.
 */
const RESPONSES = [
  { times: 1, chance: 0.7, width: 0.05, drift: 0 },
  // Now and then a reading drifts by a small part of its noise, however tidy the others are.
  { times: 1, chance: 0.1, width: 0.05, drift: 0.25 },
  ...[0.5, 0.7, 1.4, 2, 2.8].map((times) => ({ times, chance: 0.04, width: 0.18, drift: 0 })),
];
/** How far a condition may stray with no target at all, as a day or a plate does, in units of a variable's noise. */
const SLACKS = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45, 0.7];
/** In nats for each step along that list, so that a few targets are not taken for a sloppy table. */
const SLACK_PRICE = 1;
/** A prediction of this many times its own error counts for half. */
const CLEAR_PREDICTION = 2;
const NAMED_CHANCE = 0.9;
/** The targets that a condition is expected to have beyond those that are known, and the most that is believed. */
const FURTHER_TARGETS = 0.3;
const MOST_CHANCE = 0.5;
/** The chance that a target is shifted in its first aspect, the mean, and in each other one. */
const SHIFTED = [0.9, 0.4];
/** A target is reported once it is this likely. */
const FOUND_CHANCE = 0.95;

/** The likelihood of a shift, against that of a perfect prediction: if the variable is no target, and if it is one. */
function likelihoodsOf({ shifts }: LevelShifts, slack: number): [spared: number, targeted: number] {
  let [spared, targeted] = [1, 1];
  for (const [aspect, shift] of shifts.entries()) {
    const floor = shift.noise + slack ** 2;
    const followed = RESPONSES.reduce((sum, response) => sum + likelihoodOf(shift, floor, response), 0);
    // Cauchy, since interventions come in all sizes.
    const free = Math.sqrt((2 * floor) / Math.PI) / (1 + floor + (shift.moved - shift.predicted) ** 2);
    const chance = SHIFTED[Math.min(aspect, 1)];
    spared *= followed;
    targeted *= chance * free + (1 - chance) * followed;
  }
  return [spared, targeted];
}

function likelihoodOf(
  shift: Shift,
  floor: number,
  { times, chance, width, drift }: (typeof RESPONSES)[number],
): number {
  const variance = floor + drift ** 2 + times ** 2 * (shift.doubt + (width * shift.predicted) ** 2);
  const miss = shift.moved - times * shift.predicted;
  return chance * Math.sqrt(floor / variance) * Math.exp(-(miss ** 2) / (2 * variance));
}

/** Near 0 where a curve's error is as large as its prediction, whose failure then refutes nothing. */
function clarityOf({ predicted, noise, doubt }: Shift): number {
  return 1 - doubt / (doubt + noise + (predicted / CLEAR_PREDICTION) ** 2);
}

function costOf(shifts: LevelShifts, slack: number, chance: number): number {
  const [spared, targeted] = likelihoodsOf(shifts, slack);
  return -Math.log((1 - chance) * spared + chance * targeted);
}

/** How tidy an experiment is, as learnt from every variable's family. A sloppy one says less about each arrow. */
export class Invariance {
  private readonly slack: number;
  /** For each level, the chance that it acts on a variable that nobody named. */
  private readonly chances: number[];

  constructor(
    private readonly experiment: Experiment,
    private readonly families: readonly (FamilyAnswer | null)[],
  ) {
    const { variables, namedIn, isControl } = experiment;
    const usual = Math.min(MOST_CHANCE, 1 / variables.length);
    const sample = families.flatMap((family) => family?.sample ?? []);
    const costs = SLACKS.map((slack, step) =>
      sample.reduce((sum, each) => {
        // Each cost is against a perfect prediction under its own slack, which a wider slack makes less likely.
        const widths = each.shifts.reduce((logs, { noise }) => logs + Math.log(noise + slack ** 2) / 2, 0);
        return sum + costOf(each, slack, usual) + widths;
      }, SLACK_PRICE * step),
    );
    this.slack = SLACKS[costs.indexOf(Math.min(...costs))];

    const named = new Set(namedIn.flat());
    // A condition with no named target is expected to have one, which is no sign of sloppiness.
    const extras = isControl.map((control, level): number => (control || named.has(level) ? 0 : -1));
    for (const [child, family] of families.entries()) {
      for (const each of family?.notable ?? []) {
        if (!namedIn[child].includes(each.level)) extras[each.level] += this.posteriorOf(each, usual);
      }
    }
    this.chances = extras.map((extra) => Math.min(MOST_CHANCE, usual * (FURTHER_TARGETS + Math.max(0, extra))));
  }

  /** The levels that act on the variable, though they were not named for it. */
  foundFor(child: number): number[] {
    const { namedIn, isControl } = this.experiment;
    return (this.families[child]?.notable ?? [])
      .filter(({ level }) => !isControl[level] && !namedIn[child].includes(level))
      .filter((each) => this.posteriorOf(each, this.chances[each.level]) >= FOUND_CHANCE)
      .map(({ level }) => level);
  }

  /** The levels that are named for the variable, or that probably shift it in this family. */
  movers(variable: number, family: FamilyAnswer | null): number[] {
    const named = this.experiment.namedIn[variable];
    return (family?.notable ?? [])
      .filter((each) => named.includes(each.level) || this.posteriorOf(each, MOST_CHANCE) >= FOUND_CHANCE)
      .map(({ level }) => level);
  }

  /** What the cause explains of the child's shifts. `acting` has the levels that act on the cause itself. */
  supportOf({ child }: CauseQuestion, answer: CauseAnswer, acting: readonly number[]): Support {
    const { namedIn } = this.experiment;
    const gainOver = (rival: LevelShifts, own: LevelShifts): number => {
      const chance = namedIn[child].includes(own.level) ? NAMED_CHANCE : this.chances[own.level];
      const [[spared, targeted], [rivalSpared, rivalTargeted]] = [own, rival].map((each) =>
        likelihoodsOf(each, this.slack),
      );
      // If the child is itself a target, its shift says nothing of its parents.
      const neutral = (chance * Math.max(targeted, rivalTargeted)) / (1 - chance);
      // A child that did not move at all needs no parent that did, whichever of them is at fault.
      const still = { ...rival, shifts: rival.shifts.map((shift) => ({ ...shift, predicted: 0, doubt: 0 })) };
      const [stayed] = spared < neutral ? likelihoodsOf(still, this.slack) : [0];
      const gain = Math.log((spared + neutral) / (Math.max(rivalSpared, stayed) + neutral));
      return gain < 0 ? gain * clarityOf(own.shifts[0]) : gain;
    };
    const meanOnly = (each: LevelShifts): LevelShifts => ({ ...each, shifts: each.shifts.slice(0, 1) });
    const { without, given, bypassed } = answer;
    const direct = given.flatMap((each, at) =>
      acting.includes(each.level) ? [gainOver(meanOnly(bypassed[at]), meanOnly(each))] : [],
    );
    return {
      gains: new Map(given.map((each, at) => [each.level, gainOver(without[at], each)])),
      direct: sum(direct),
      dependence: answer,
    };
  }

  private posteriorOf(shifts: LevelShifts, chance: number): number {
    const [spared, targeted] = likelihoodsOf(shifts, this.slack);
    return (chance * targeted) / (chance * targeted + (1 - chance) * spared);
  }
}
