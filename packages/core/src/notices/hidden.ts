/** Of what the table lacks: factors, groups and depth. */
export const HIDDEN_NOTICES = {
  "hidden-common-cause": "Hidden factors were accounted for",
  "hidden-groups": "Hidden groups of rows were accounted for",
  average: "A column is an average of the others",
  counts: "The columns are counts of unequal depth",
  amounts: "Shares of a whole were turned into amounts",
  cpm: "Counts were turned into counts per million",
  "log-cpm": "Counts were turned into log counts per million",
  "log-counts": "Counts were scaled by depth, and turned into logarithms",
} as const;
