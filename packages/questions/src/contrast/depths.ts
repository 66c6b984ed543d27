// A gene that falls takes its cells' depth with it, and so seems to raise all the others. Most genes stay where
// they are, so the median gene shows the error of each condition's depth, as in Anders and Huber's (2010) size factors.

import { extent, present } from "@causeflow/core";
import { mean } from "@causeflow/numerics";
import { energyOf } from "@causeflow/regression";
import type { Inquiry, Span } from "../inquiry.js";
import type { Comparison } from "./comparison.js";
import type { ShiftFit } from "./shifts.js";

/** The median tells among this many genes. A few that were chosen may well all move. */
const LEAST_GENES = { ofAll: 15, chosen: 200 };
/** The rows from which a gene's sensitivity is taken. */
const SAMPLED_ROWS = 1000;

/** How the mean of log2(1 + count) moves with the logarithm of a Poisson rate. `values` are about their mean. */
function sensitivityOf(values: Float32Array): number {
  const stride = Math.ceil(values.length / SAMPLED_ROWS);
  const logs = present(
    Float64Array.from({ length: Math.floor(values.length / stride) }, (_, at) => values[at * stride]),
  );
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

/** Takes the error of each condition's depth out of the genes and their shifts, in place, and adds the doubt about it. */
export async function evenDepths(
  { sample, groups }: Comparison,
  fits: readonly ShiftFit[],
  inquiry: Inquiry,
  span: Span,
): Promise<void> {
  const genes = fits.filter(({ measure }) => measure.counted);
  if (genes.length < LEAST_GENES[sample.hasAllGenes ? "ofAll" : "chosen"]) return;
  const sensitivities = genes.map(({ measure }) => sensitivityOf(measure.values));
  await inquiry.map(span, groups.rowsOf, (rows, group) => {
    const readings = genes
      .map(({ shifts }, at) => ({
        value: shifts.changes[group] / sensitivities[at],
        weight: sensitivities[at] / shifts.errors[group],
      }))
      .filter(({ value, weight }) => Number.isFinite(value + weight));
    if (readings.length === 0) return;
    const error = weightedMedian(readings);
    // A median has π/2 times the variance of a mean.
    const doubt = Math.PI / 2 / energyOf(readings.map(({ weight }) => weight));
    for (const [at, { measure, shifts, leverage }] of genes.entries()) {
      const [change, variance] = [error * sensitivities[at], doubt * sensitivities[at] ** 2];
      for (let place = 0; place < rows.length; place++) measure.values[rows[place]] -= change;
      shifts.changes[group] -= change;
      shifts.errors[group] = Math.sqrt(shifts.errors[group] ** 2 + variance);
      leverage[group] += variance / shifts.noise;
    }
  });
}
