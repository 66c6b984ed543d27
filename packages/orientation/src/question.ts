import type { Dataset } from "@causeflow/core";
import type { Fits } from "@causeflow/mechanisms";

/** Which way does the edge between x and y point, given the parents known so far? */
export interface DirectionQuestion {
  x: number;
  y: number;
  parentsOfX: readonly number[];
  parentsOfY: readonly number[];
}

/** The kind of model that gave an answer. */
export type Flow = "spline" | "network" | "mixture";

export interface Verdict {
  /** That x causes y, given that one of them causes the other. */
  logOdds: number;
  /** Of x -> y and of y -> x. The lower wins. */
  scores: [forward: number, backward: number];
  flow?: Flow;
  /** The rows that were fitted. */
  rowsUsed: number;
  /** True if they were only some of those that the ends share. */
  sampled?: boolean;
}

/** What a direction test works with. In a graph both kinds of fit are tasks; for a pair they run on the spot. */
export interface Tools {
  dataset: Dataset;
  splines: Fits;
  /** The verdicts of `judgeByNetworks`. */
  networks(questions: readonly DirectionQuestion[]): Promise<(Verdict | null)[]>;
}

/** One verdict for each question, in order. */
export type DirectionTest = (questions: readonly DirectionQuestion[], tools: Tools) => Promise<Verdict[]>;
