/** Of experimental conditions. */
export const EXPERIMENT_NOTICES = {
  conditions: "How the conditions were read",
  "unknown-conditions": "Targets were given for conditions that no row has",
  "unknown-targets": "Some named targets are not among the columns",
  "found-targets": "A condition acts on columns that were not named",
  "unmoved-targets": "A condition did not move its named target",
  "small-conditions": "The conditions have too few rows to be searched within",
  "escaped-rows": "Some rows look like controls in spite of their condition",
  "fixed-by-condition": "A column never varies within a condition",
} as const;
