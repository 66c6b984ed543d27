// The total of a small panel is a sum of its genes, and so a collider: given it, they seem to offset each other. A draw
// from the depth's posterior is distributed as the depth itself. Counts are negative binomial about a share of a
// log-normal depth, and stochastic EM fits that.
import { present } from "@causeflow/core";
import type { Random } from "@causeflow/numerics";
import { createRandom, deriveSeed, mean, variance } from "@causeflow/numerics";

const ROUNDS = 12;
/** In counts: how far a gene's share in one stratum leans on its share in all. */
const POOLED_COUNTS = 2;
/** No step of the search for a row's likeliest depth is longer, in logarithms. */
const LONGEST_STEP = 1;
const LEAST_VARIANCE = 1e-6;

/** Sums are rounded, so that the order of their terms makes no difference. */
const { fround } = Math;

interface Gene {
  counts: Float64Array;
  /** Its expected count at a depth of 1, in each stratum. */
  shares: Float64Array;
  /** Its squared coefficient of variation, beyond counting. */
  dispersion: number;
}

export function geneOf(counts: Float64Array, depth: Float64Array, strata: Int32Array): Gene {
  const levels = 1 + strata.reduce((most, code) => Math.max(most, code), 0);
  const [seen, offered] = [new Float64Array(levels), new Float64Array(levels)];
  for (let row = 0; row < counts.length; row++) {
    if (Number.isNaN(counts[row] + depth[row])) continue;
    seen[strata[row]] += counts[row];
    offered[strata[row]] += depth[row];
  }
  const pooled = mean(seen) / mean(offered);
  const shares = seen.map((sum, at) => fround((sum + POOLED_COUNTS) / (offered[at] + POOLED_COUNTS / pooled)));
  let [excess, scale] = [0, 0];
  for (let row = 0; row < counts.length; row++) {
    const expected = shares[strata[row]] * depth[row];
    if (Number.isNaN(counts[row] + expected)) continue;
    // Weighted so that the deepest rows do not settle it alone.
    const weight = 1 / (1 + expected) ** 2;
    excess += weight * ((counts[row] - expected) ** 2 - expected);
    scale += weight * expected * expected;
  }
  return { counts, shares, dispersion: fround(Math.max(0, excess / scale)) || 0 };
}

/** Random numbers for each row that owe nothing to its place, or to the names and the order of the genes. */
export function rowRandoms(genes: readonly Float64Array[]): Random[] {
  const seeds = new Int32Array(genes[0].length);
  for (const counts of genes) {
    const own = deriveSeed(0, fround(mean(present(counts))));
    for (let row = 0; row < seeds.length; row++) seeds[row] += Math.imul(own, counts[row]);
  }
  return Array.from(seeds, createRandom);
}

/** Each row's depth, on the scale of the `rough` one. Genes have shares of their own in each of the `strata`. */
export function drawDepth(columns: readonly Float64Array[], rough: Float64Array, strata: Int32Array): Float64Array {
  const randoms = rowRandoms(columns);
  const modes = rough.map((total) => Math.log(total || Number.NaN));
  let logs = modes.slice();
  for (let round = 0; round < ROUNDS; round++) {
    const [depth, likeliest] = [logs.map(Math.exp), modes.map(Math.exp)];
    const [centre, spread] = [fround(mean(present(logs))), fround(variance(present(logs))) + LEAST_VARIANCE];
    const slopes = modes.map((mode) => (centre - mode) / spread);
    const precisions = modes.map(() => 1 / spread);
    for (const { counts, shares, dispersion } of columns.map((own) => geneOf(own, depth, strata))) {
      for (let row = 0; row < counts.length; row++) {
        if (Number.isNaN(counts[row])) continue;
        const expected = shares[strata[row]] * likeliest[row];
        slopes[row] += (counts[row] - expected) / (1 + dispersion * expected);
        precisions[row] += expected / (1 + dispersion * expected);
      }
    }
    for (const [row, slope] of slopes.entries())
      modes[row] += fround(Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, slope / precisions[row])));
    logs = modes.map((mode, row) => mode + randoms[row].gaussian() / Math.sqrt(fround(precisions[row])));
  }
  return logs.map((log) => Math.exp(log) || 0);
}
