import type { Notice } from "@causeflow/core";

/** How far a variable's mean is from the baseline's, through all paths, with its 95% interval. */
export interface Shift {
  condition: string;
  variable: string;
  change: number;
  low: number;
  high: number;
  qValue: number;
}

/** How clearly a variable's mean or spread differs with its causes held fixed. The score is in standard errors. */
export interface Source {
  condition: string;
  variable: string;
  score: number;
  qValue: number;
}

/** A link's slope in the baseline and in the condition. */
export interface LinkChange {
  condition: string;
  source: string;
  target: string;
  /** False where the link may point the other way. */
  directed: boolean;
  before: number;
  after: number;
  qValue: number;
}

/** Each list has all that was tested, the clearest first, and q-values of its own. */
export interface Contrast {
  /** The conditions that were compared with. Empty where each was held against all the others. */
  baseline: string[];
  /** The first date of the later period. Absent where `auto` found no break. */
  split?: string;
  shifts: Shift[];
  sources: Source[];
  links: LinkChange[];
  /** Each variable's standard deviation within the conditions, by which to judge its change. */
  variables: { name: string; deviation: number }[];
  notices: Notice[];
}

/** The q-value up to which a table or a picture shows a finding. */
export const SHOWN_Q_VALUE = 0.05;
