// A covariate that is an average of the variables, as an equal-weighted index is, holds each one's own noise: given it,
// they would all seem to offset each other. It stands for the factor behind them, so a draw from that factor's posterior
// takes its place, which is distributed as the factor itself is.
import { type ContextVariable, type Dataset, type Notice, noticeAbout, type Variable } from "@causeflow/core";
import { createRandom, mean, variance } from "@causeflow/numerics";
import { correlation, present } from "@causeflow/read";
import { DEPTH_NAME } from "./counts.js";
import { completeRows, probeRows, SPARE_ROWS, scanRelations } from "./relation.js";

/** The variables pin a true common cause down no better than the factor model says. An average they fix far better. */
const MAX_UNCERTAINTY_SHARE = 0.25;
/** What an exact relation may leave of the covariate's variance. */
const EXACT_SHARE = 0.0004;
/** Up to this many variables, any weights are found; beyond it, only equal ones. */
const MAX_WEIGHTED = 200;
const ROUNDS = 15;
/** A factor that is one variable over again, or that hardly follows the index, is not what the index stands for. */
const MIN_UNIQUENESS = 0.03;
const MIN_AGREEMENT = 0.9;
/** Two variables cannot tell a factor from a link. */
const MIN_MEMBERS = 3;

interface Posterior {
  means: Float64Array;
  variances: Float64Array;
}

function standardized(values: Float64Array): Float64Array {
  const cells = present(values);
  const [center, spread] = [mean(cells), Math.sqrt(variance(cells)) || 1];
  return values.map((value) => (value - center) / spread);
}

/** One round of EM for a single factor behind standardized columns. */
function refit(columns: Float64Array[], before: Posterior): Posterior & { leastUniqueness: number } {
  const { length } = before.means;
  const [sums, precisions] = [new Float64Array(length), new Float64Array(length).fill(1)];
  let leastUniqueness = 1;
  for (const values of columns) {
    let [cross, squares, count] = [0, 0, 0];
    for (let row = 0; row < length; row++) {
      if (Number.isNaN(values[row] + before.means[row])) continue;
      cross += values[row] * before.means[row];
      squares += before.means[row] ** 2 + before.variances[row];
      count++;
    }
    const loading = cross / squares || 0;
    const uniqueness = Math.max(1e-9, 1 - ((loading * cross) / count || 0));
    leastUniqueness = Math.min(leastUniqueness, uniqueness);
    for (let row = 0; row < length; row++) {
      if (Number.isNaN(values[row])) continue;
      sums[row] += (loading * values[row]) / uniqueness;
      precisions[row] += loading ** 2 / uniqueness;
    }
  }
  return {
    means: sums.map((sum, row) => sum / precisions[row]),
    variances: precisions.map((precision) => 1 / precision),
    leastUniqueness,
  };
}

/** The share of the covariate's variance that the variables' mean leaves, or that an exact weighted sum does. */
function unexplained(covariate: Variable, variables: readonly Variable[]): number {
  const [sums, counts] = [new Float64Array(covariate.values.length), new Int32Array(covariate.values.length)];
  for (const { values } of variables) {
    for (let row = 0; row < values.length; row++) {
      sums[row] += values[row] || 0;
      if (!Number.isNaN(values[row])) counts[row]++;
    }
  }
  let share =
    1 -
    correlation(
      covariate.values,
      sums.map((sum, row) => sum / counts[row]),
    ) **
      2;
  const terms = [...variables, covariate];
  const rows = completeRows(terms);
  if (variables.length > MAX_WEIGHTED || rows.length < terms.length + SPARE_ROWS) return share;
  scanRelations(terms, probeRows(rows, terms.length), (near) => {
    if (near.at(-1)?.column === covariate) share = Math.min(share, EXACT_SHARE);
    return true;
  });
  return share;
}

/** The data set, in canonical order, with each such covariate replaced by a draw, or left out if it stands for no factor. */
export function withoutAverages(dataset: Dataset, notices: Notice[]): Dataset {
  const isOpen = ({ kind, name }: Variable): boolean => kind === "continuous" && name !== DEPTH_NAME;
  const variables = dataset.variables.filter(isOpen);
  if (!dataset.context?.some(isOpen) || variables.length < 2) return dataset;
  const columns = variables.map(({ values }) => standardized(values));
  const [drawn, dropped]: string[][] = [[], []];
  const context = dataset.context.flatMap((covariate): ContextVariable[] => {
    if (!isOpen(covariate)) return [covariate];
    let posterior = refit(columns, {
      means: standardized(covariate.values),
      variances: new Float64Array(dataset.rows),
    });
    if (unexplained(covariate, variables) > MAX_UNCERTAINTY_SHARE * mean(posterior.variances)) return [covariate];
    for (let round = 0; round < ROUNDS; round++) posterior = refit(columns, posterior);
    const { means, variances, leastUniqueness } = posterior;
    const isFactor = leastUniqueness > MIN_UNIQUENESS && correlation(means, covariate.values) > MIN_AGREEMENT;
    if (!isFactor || variables.length < MIN_MEMBERS || drawn.length > 0) {
      dropped.push(covariate.name);
      return [];
    }
    drawn.push(covariate.name);
    const random = createRandom(0);
    return [
      {
        ...covariate,
        standIn: true,
        values: means.map((center, row) => center + Math.sqrt(variances[row]) * random.gaussian()),
      },
    ];
  });
  notices.push(
    ...noticeAbout(
      "average",
      "Being an average of the variables, this would link them all, so the common factor that it stands for is adjusted for in its place",
      drawn,
    ),
    ...noticeAbout(
      "not-adjusted",
      "Not adjusted for, being a sum of the variables and so an effect of them, which would link them all",
      dropped,
    ),
  );
  return { ...dataset, context };
}
