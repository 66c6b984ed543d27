import type { Factor } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import { createRandom, dot } from "@causeflow/numerics";
import { continuousVariables } from "./correlations.js";
import { readingOf } from "./reading.js";
import { sparsest } from "./rotation.js";

/** A loading counts from this size, and this many standard errors. */
const LEAST_LOADING = 0.15;
const SIGNIFICANCE = 3;

const rounded = (value: number): number => Number(value.toFixed(3));

/** The factors as a result gives them: rotated to be sparse, the largest first, and with most loadings positive. */
export function describeFactors(
  models: ModelColumns,
  factors: readonly Float64Array[],
  parents: readonly (readonly number[])[],
): Factor[] {
  const { dataset } = models.features;
  const columns = continuousVariables(dataset);
  const fits = columns.map((column) => {
    const trend = models.features.trendOf(column);
    const { loadings, noise, rows } = readingOf(models, trend, column, parents[column], factors);
    const total = readingOf(models, trend, column, [], factors).loadings;
    return { loadings, total, least: Math.max(LEAST_LOADING, SIGNIFICANCE * Math.sqrt(noise / rows.count)) };
  });
  const both = factors.map((_, f) =>
    Float64Array.from([...fits.map(({ loadings }) => loadings[f]), ...fits.map(({ total }) => total[f])]),
  );
  return sparsest(both, createRandom(0), columns.length)
    .map((rotated) => {
      const [own, total] = [rotated.subarray(0, columns.length), rotated.subarray(columns.length)];
      const sign = own.reduce((sum, loading) => sum + loading ** 3, 0) < 0 ? -1 : 1;
      const counted = [...own.keys()]
        .filter((at) => Math.abs(own[at]) >= fits[at].least)
        .sort((a, b) => Math.abs(own[b]) - Math.abs(own[a]));
      return {
        loadings: Object.fromEntries(
          counted.map((at) => [dataset.variables[columns[at]].name, rounded(sign * own[at])]),
        ),
        share: rounded(Math.min(1, dot(total, total) / columns.length)),
      };
    })
    .sort((a, b) => b.share - a.share)
    .map((factor, at) => ({ name: `factor ${at + 1}`, ...factor }));
}
