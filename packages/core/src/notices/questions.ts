/** Of contrasts, and of checking a graph. */
export const QUESTION_NOTICES = {
  baseline: "The baseline was chosen for lack of a control",
  "not-compared": "Some variables could not be compared",
  partners: "Closest partners stand in for the graph",
  "links-not-compared": "Some conditions have too few rows for their links",
  "no-break": "The series have no break",
  "hidden-nodes": "Nodes that the data lack are taken as hidden",
  untestable: "The graph claims nothing that can be tested",
  "changing-links": "Some links change sign with the period or the season",
} as const;
