// A gene that falls takes a small panel's depth with it, and so seems to raise all the others. Most genes stay where
// they are, so the median gene shows the error of each condition's depth, as in Anders and Huber's (2010) size factors.
import { mean, variance } from "@causeflow/numerics";
import { extent } from "@causeflow/read";
import { energyOf, observedOf } from "@causeflow/regression";
import type { Comparison } from "./comparison.js";
import type { Measure } from "./sample.js";

/** Fewer genes have no telling median, and among more none weighs in the depth. */
const PANEL_GENES = { least: 15, most: 200 };

/** How the mean of log2(1 + count) moves with the logarithm of a Poisson rate. `values` are about their mean. */
function sensitivityOf(values: Float32Array): number {
  const logs = observedOf(new Float64Array(values));
  const [least] = extent(logs);
  return mean(
    logs.map((log) => {
      const count = Math.max(1, 2 ** (log - least) - 1);
      return count * (log - least - Math.log2(count));
    }),
  );
}

function weightedMedian(items: { value: number; weight: number }[]): number {
  let left = items.reduce((sum, { weight }) => sum + weight, 0) / 2;
  for (const { value, weight } of items.sort((a, b) => a.value - b.value)) {
    left -= weight;
    if (left <= 0) return value;
  }
  return 0;
}

/**
 * Takes the error of each condition's depth out of the genes of a whole panel, in place. Gives the leverage that the
 * doubt about it adds to each.
 */
export function evenDepths(comparison: Comparison): Map<Measure, Float64Array> {
  const { sample, groups } = comparison;
  const genes = sample.measures.filter(({ counted }) => counted);
  if (!sample.hasAllGenes || genes.length < PANEL_GENES.least || genes.length >= PANEL_GENES.most) return new Map();
  const fits = genes.map(({ values }) => {
    const adjusted = comparison.adjusted(values);
    const noise = variance(observedOf(groups.within(adjusted.values)));
    return { ...comparison.differences(adjusted), noise, sensitivity: sensitivityOf(values) };
  });
  const doubts = Float64Array.from(groups.rowsOf, (rows, group) => {
    const readings = fits
      .filter(({ errors }) => errors[group] > 0)
      .map(({ changes, errors, sensitivity }) => ({
        value: changes[group] / sensitivity,
        weight: sensitivity / errors[group],
      }));
    const error = weightedMedian(readings);
    for (const [at, { values }] of genes.entries()) for (const row of rows) values[row] -= error * fits[at].sensitivity;
    // A median has π/2 times the variance of a mean.
    return readings.length > 0 ? Math.PI / 2 / energyOf(readings.map(({ weight }) => weight)) : 0;
  });
  return new Map(
    fits.map(({ sensitivity, noise }, at) => [genes[at], doubts.map((doubt) => (doubt * sensitivity ** 2) / noise)]),
  );
}
