import { type Dataset, gatherRows, present, type Variable } from "@causeflow/core";
import { COARSE_SHARE, commonestShare, isEvenedByLogs, logged, subtractLevelMeans } from "@causeflow/numerics";

function centred(variable: Variable, groupings: readonly Float64Array[]): Variable {
  const observed = present(variable.values);
  // Centring would part the tied values of each level, and so write the level into the ranks.
  if (variable.kind === "categorical" || commonestShare(observed) > COARSE_SHARE) return variable;
  const values = isEvenedByLogs(observed) ? logged(variable.values) : variable.values.slice();
  subtractLevelMeans(values, groupings);
  return { ...variable, values };
}

/**
 * Readies a data set for tests that are given its covariates: without the rows that lack one, and centred within
 * each level of the categorical ones.
 */
export function withCovariates(whole: Dataset): Dataset {
  const isComplete = (row: number): boolean => !whole.context?.some(({ values }) => Number.isNaN(values[row]));
  const kept = Array.from({ length: whole.rows }, (_, row) => row).filter(isComplete);
  const dataset = kept.length < whole.rows ? gatherRows(whole, kept) : whole;
  return centredWithin(dataset, groupingsOf(dataset));
}

/** The data set centred within the levels of its context, of which the `fresh` groupings are new. */
export function centredWithin(dataset: Dataset, fresh: readonly Float64Array[]): Dataset {
  if (fresh.length === 0) return dataset;
  const groupings = groupingsOf(dataset);
  return {
    ...dataset,
    variables: dataset.variables.map((variable) => centred(variable, groupings)),
    spentDegrees: fresh.reduce((sum, codes) => sum + new Set(codes).size - 1, dataset.spentDegrees ?? 0),
  };
}

/** The codes of the categorical members of the context. */
export function groupingsOf({ context = [] }: Dataset): Float64Array[] {
  return context.filter(({ kind }) => kind === "categorical").map(({ values }) => values);
}
