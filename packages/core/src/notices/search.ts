/** Of the search, and of how it was run. */
export const SEARCH_NOTICES = {
  regulators: "Only the named regulators may be causes",
  around: "Only a neighbourhood was searched",
  "all-directed": "The given graph had no edge left to direct",
  "rows-sampled": "Some fits used a sample of the rows",
  "too-few-shared-rows": "Some pairs share too few rows to test",
  "cycle-avoided": "A link gave way, as it would close a cycle",
  "refinement-limited": "Refinement stopped at its limit on work",
  "unstable-links": "Links that few subsamples found were dropped",
  stopped: "The run was stopped before its end",
  resumed: "The run resumed from a checkpoint",
  "other-version": "Some workers run another release",
  "missing-rows": "Rows with a missing value have no mechanism",
  subsampled: "The mechanisms were fitted on a sample of the rows",
  "fewer-clusters": "Fewer mechanisms were found than asked for",
} as const;
