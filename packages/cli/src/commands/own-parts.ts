import type { Variable } from "@causeflow/core";
import { withCovariates } from "@causeflow/hidden";
import { FeatureStore } from "@causeflow/independence";
import { ModelColumns, ownPart } from "@causeflow/mechanisms";
import type { PreparedColumns } from "@causeflow/prepare";

/** The columns less what their covariates explain, such as the depth of counts, as a search would direct them. */
export function ownParts({ variables, context, sourceRows }: PreparedColumns): Variable[] {
  const covariates = context.map((covariate) => ({ ...covariate, role: "context" as const }));
  const features = new FeatureStore(withCovariates({ rows: sourceRows.length, variables, context: covariates }));
  const [models, rows] = [new ModelColumns(features), features.completeRows.of([...variables.keys()])];
  return variables.map((variable, at) => ({ ...variable, values: ownPart(models, at, [], rows) }));
}
