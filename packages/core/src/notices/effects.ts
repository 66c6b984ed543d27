/** Of effects and what-if. */
export const EFFECT_NOTICES = {
  "no-path": "The graph has no path from the cause to the outcome",
  "out-of-range": "A value lies beyond the data",
  "analysed-units": "Values are in the units of the analysis",
  "wild-values": "Wild values were taken as missing",
  "not-identified": "The graph leaves other answers open",
  "unknown-cells": "Some cells cannot be worked out",
  "set-aside": "A column's links were never searched",
} as const;
