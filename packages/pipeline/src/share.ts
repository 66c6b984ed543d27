import { sum } from "@causeflow/core";
import type { Settings, Stage, StageName, State } from "@causeflow/stage";
import { SUBSAMPLE_SHARE } from "./resampling/rows.js";

/** Roughly how a search's time is spread. Any other stage counts as `MINOR_WEIGHT`. */
const WEIGHTS: Partial<Record<StageName, number>> = { skeleton: 25, cpdag: 5, orient: 3, refine: 45, measure: 20 };
const OCCASIONAL: typeof WEIGHTS = { time: 35, factors: 8, leads: 20, interventions: 20, rank: 40 };
const MINOR_WEIGHT = 1;
/** The tasks that a stage is first expected to ask for, for each variable. */
const TASKS_PER_VARIABLE = 3;

function weightOf({ name }: Stage, { stopAfter, resamples = 0 }: Settings): number {
  if (!name || (stopAfter && (name === "orient" || name === "refine"))) return 0;
  if (name !== "resample") return WEIGHTS[name] ?? OCCASIONAL[name] ?? MINOR_WEIGHT;
  return resamples * SUBSAMPLE_SHARE * sum(Object.values(WEIGHTS));
}

/**
 * How far a run has come. A stage cannot say how many tasks it will ask for, so each answer takes a part of what is
 * left of its stage: the share rises with every answer, and never reaches 1.
 */
export class RunShare {
  private end = 0;
  private left = 0;
  /** Tasks expected beyond those asked for so far, given how many are done. */
  private toCome: (done: number) => number = () => 1;

  constructor(private readonly stages: readonly Stage[]) {}

  get value(): number {
    return this.end - this.left;
  }

  /** Gives the stage its part of the rest of the run. */
  enter(stage: Stage, state: State): void {
    const {
      settings,
      dataset: {
        variables: { length: variables },
      },
    } = state;
    const rest = [
      stage,
      ...this.stages.slice(this.stages.indexOf(stage) + 1).filter((later) => later.applies?.(state) !== false),
    ];
    // The last weight is that of putting the result together.
    const weights = rest.reduce((sum, later) => sum + weightOf(later, settings), MINOR_WEIGHT);
    const start = this.end;
    this.end += ((1 - start) * weightOf(stage, settings)) / weights;
    this.left = this.end - start;
    this.toCome = stage.name === "resample" ? () => 1 : (done) => 1 + TASKS_PER_VARIABLE * variables + done / 2;
  }

  /** Counts one more answer, which makes `done` of `total`. */
  advance(done: number, total: number): void {
    this.left *= 1 - 1 / (1 + total - done + this.toCome(done));
  }
}
