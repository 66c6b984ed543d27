// A covariate that is an average of the variables, as an equal-weighted index is, holds each one's own noise: given it,
// they would all seem to offset each other. It stands for the factor behind them, which the search then looks
// for in its place.
import { type Dataset, gather, type Notice, noticeAbout, present, type Variable } from "@causeflow/core";
import { dot, mean, standardize, variance } from "@causeflow/numerics";
import { correlation } from "@causeflow/read";
import { DEPTH_NAME } from "./counts.js";
import { completeRows, probeRows, type Relation, SPARE_ROWS, scanRelations, type Term } from "./relation.js";

/** Given an average or a sum, its members' noises cancel to less than this share. Given a common cause, they add up. */
const MAX_UNCANCELLED = 0.25;
/** Up to this many variables, any weights are found; beyond it, only equal ones. */
const MAX_WEIGHTED = 200;
/** An index that stands for a factor follows the variables' mean, and that has a factor, in this share of its variance. */
const LEAST_SHARED = 0.6;
/** Two variables cannot tell a factor from a link. */
const MIN_MEMBERS = 3;

/** Each row's mean of the variables, and the share of its variance that their own noises make (Cronbach, 1951). */
function averageOf(variables: readonly Variable[], rows: number): { means: Float64Array; noiseShare: number } {
  const [sums, squares, counts] = [0, 1, 2].map(() => new Float64Array(rows));
  for (const { values } of variables) {
    const centre = mean(present(values));
    for (let row = 0; row < rows; row++) {
      if (Number.isNaN(values[row])) continue;
      sums[row] += values[row] - centre;
      squares[row] += (values[row] - centre) ** 2;
      counts[row]++;
    }
  }
  const means = sums.map((sum, row) => sum / counts[row]);
  const noises = counts.map((count, row) =>
    count > 1 ? (squares[row] / count - means[row] ** 2) / (count - 1) : Number.NaN,
  );
  return { means, noiseShare: Math.min(1, mean(present(noises)) / variance(present(means))) };
}

/** Whether what the covariate leaves of the members cancels in their weighted sum. */
function cancelGiven(covariate: Term, members: Relation): boolean {
  const sums = new Float64Array(covariate.values.length);
  let apart = 0;
  for (const { column, weight } of members) {
    const rows = completeRows([column, covariate]);
    if (rows.length < SPARE_ROWS) continue;
    const [given, left] = [standardize(gather(covariate.values, rows)), gather(column.values, rows)];
    const [centre, slope] = [mean(left), dot(given, left) / rows.length];
    for (let at = 0; at < rows.length; at++) {
      const part = weight * (left[at] - centre - slope * given[at]);
      sums[rows[at]] += part;
      apart += part * part;
    }
  }
  return dot(sums, sums) < MAX_UNCANCELLED * apart;
}

/** Whether the covariate is a weighted sum of the variables, and not a cause that they follow closely. */
function isSum(covariate: Variable, variables: readonly Variable[]): boolean {
  let members: Relation = [];
  const terms = [...variables, covariate];
  const rows = completeRows(terms);
  if (variables.length > MAX_WEIGHTED || rows.length < terms.length + SPARE_ROWS) return false;
  scanRelations(terms, probeRows(rows, terms.length), (near) => {
    if (near.at(-1)?.column === covariate) members = near.slice(0, -1);
    return true;
  });
  return cancelGiven(covariate, members);
}

/** The data set, in canonical order, with each such covariate left out. */
export function withoutAverages(dataset: Dataset, notices: Notice[]): Dataset {
  const isOpen = ({ kind, name }: Variable): boolean => kind === "continuous" && name !== DEPTH_NAME;
  const variables = dataset.variables.filter(isOpen);
  if (!dataset.context?.some(isOpen) || variables.length < 2) return dataset;
  const { means, noiseShare } = averageOf(variables, dataset.rows);
  const equally = variables.map((column) => ({ column, weight: 1 }));
  const [indexes, dropped]: string[][] = [[], []];
  const context = dataset.context.filter((covariate) => {
    if (!isOpen(covariate)) return true;
    const shared = correlation(covariate.values, means) ** 2;
    const hasMembers = variables.length >= MIN_MEMBERS;
    const isAverage = hasMembers && 1 - shared < MAX_UNCANCELLED && cancelGiven(covariate, equally);
    if (!isAverage && !isSum(covariate, variables)) return true;
    const isFactor = hasMembers && shared * (1 - noiseShare) > LEAST_SHARED;
    (isFactor ? indexes : dropped).push(covariate.name);
    return false;
  });
  notices.push(
    ...noticeAbout(
      "average",
      "Being an average of the variables, this would link them all, so the common factor that it stands for is adjusted for in its place",
      indexes,
    ),
    ...noticeAbout(
      "not-adjusted",
      "Not adjusted for, being a sum of the variables and so an effect of them, which would link them all",
      dropped,
    ),
  );
  return { ...dataset, context, ...(indexes.length > 0 && { hasFactor: true }) };
}
