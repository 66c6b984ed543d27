/** Of effects and what-if. */
export const EFFECT_NOTICES = {
  "no-path": "The graph has no path from the cause to the outcome",
  "other-delay": "The graph's paths take longer than the periods asked for",
  "front-door": "An effect is identified through the variables between",
  instrumented: "An effect is identified by an instrument",
  "weak-instrument": "An instrument moves its variable too little",
  "contradicted-instrument": "Instruments give different answers",
  "instrument-arrows": "Arrows that an instrument cannot have were left out",
  loop: "A change was followed round a loop to its resting point",
  "open-loop": "The data cannot tell the slopes of a loop apart",
  accumulated: "A response in changes was added up to one in levels",
  "out-of-range": "A value lies beyond the data",
  "analysed-units": "Values are in the units of the analysis",
  "wild-values": "Wild values were taken as missing",
  "not-identified": "The graph leaves other answers open",
  "unknown-cells": "Some cells cannot be worked out",
  "set-aside": "A column's links were never searched",
} as const;
