// The two questions that go to tasks. Their answers hold only the levels that matter, so they stay small in a screen.

import { MIN_ROWS } from "@causeflow/core";
import { withPanels } from "@causeflow/numerics";
import type { ExperimentColumns } from "./experiment.js";
import { type Dependence, Family, type LevelShifts, type Members } from "./family.js";

/** A squared shift beyond twice the log of the number of levels, plus this, is seldom chance. */
const CLEAR_MARGIN = 5;
/** This many of the largest levels are always reported, to show how far an ordinary level strays. */
const SAMPLED_LEVELS = 16;

export interface FamilyQuestion extends Members {
  partners: readonly Members[];
}

export interface FamilyAnswer {
  /** The levels that are named for the child, or that shift it clearly. */
  notable: LevelShifts[];
  sample: LevelShifts[];
}

export interface CauseQuestion extends FamilyQuestion {
  cause: number;
  /** The levels that move the cause. In the others the two models differ only by noise. */
  levels: readonly number[];
}

export interface CauseAnswer extends Dependence {
  /** The child's shifts in those levels, without the cause among its parents and with it. */
  without: LevelShifts[];
  given: LevelShifts[];
  /** With it, had only its noise mattered: what a hidden cause of both would leave in the cause's own levels. */
  bypassed: LevelShifts[];
}

/** The largest of a level's squared shifts that the parents leave, in standard errors. */
export function surpriseOf({ shifts }: LevelShifts): number {
  return Math.max(0, ...shifts.map(({ moved, predicted, noise, doubt }) => (moved - predicted) ** 2 / (noise + doubt)));
}

/** Null if the rows are too few to say. */
function withFamily<Answer>(
  columns: ExperimentColumns,
  question: FamilyQuestion,
  answer: (family: Family) => Answer,
): Answer | null {
  return withPanels(() => {
    const family = new Family(columns, question, question.partners);
    return family.freedom < MIN_ROWS / 2 ? null : answer(family);
  });
}

/** Which conditions shift the child by more than its parents explain? */
export function answerFamily(columns: ExperimentColumns, question: FamilyQuestion): FamilyAnswer | null {
  return withFamily(columns, question, (family) => {
    const { isControl, namedIn } = columns.experiment;
    const { levels, starts } = family.grouping;
    const shiftsIn = family.shifts();
    const all = levels.map((_, group) => shiftsIn(group));
    const isNamed = (level: number): boolean => namedIn[question.child].includes(level);
    const clear = 2 * Math.log(levels.length) + CLEAR_MARGIN;
    const sizeOf = (group: number): number => starts[group + 1] - starts[group];
    const ordinary = [...levels.keys()].filter((group) => !isControl[levels[group]] && !isNamed(levels[group]));
    const largest = ordinary.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, SAMPLED_LEVELS);
    return {
      notable: all.filter((each) => isNamed(each.level) || surpriseOf(each) > clear),
      sample: largest.map((group) => all[group]),
    };
  });
}

/** Does the child follow the cause, within conditions and between them? */
export function answerCause(columns: ExperimentColumns, question: CauseQuestion): CauseAnswer | null {
  const { parents, cause } = question;
  return withFamily(columns, { ...question, parents: [...parents, cause] }, (family) => {
    const wanted = new Set(question.levels);
    const groups = family.grouping.levels.flatMap((level, group) => (wanted.has(level) ? [group] : []));
    if (groups.length === 0) return { ...family.dependence(), without: [], given: [], bypassed: [] };
    const [without, given] = [family.shifts(parents.length), family.shifts()];
    return {
      ...family.dependence(),
      without: groups.map((group) => without(group)),
      given: groups.map((group) => given(group)),
      bypassed: groups.map((group) => given(group, true)),
    };
  });
}
