// A Gaussian draw gets the correlations right, but leaks each column's skewed or sharp-edged noise into the others,
// where kernel tests see it. Metropolis steps under each noise's own law take that out.
import type { Random } from "@causeflow/numerics";
import type { Reading } from "./reading.js";

const STEPS = 6;
/** Over the root of the number of factors, in posterior deviations. */
const STRIDE = 1.6;
/** The noise's law is a smoothed histogram of this many bins, reaching this many deviations either way. */
const BINS = 128;
const REACH = 6;
/** Times rows to the power -1/5: half the usual width, since each round starts from a blurred noise. */
const BANDWIDTH = 0.5;
/** In rows: a Laplace-like floor under the histogram, so that no value is impossible. */
const FLOOR = 0.3;

const BINS_PER_UNIT = BINS / (2 * REACH);

function binOf(noise: number): number {
  return Math.min(BINS - 1e-3, Math.max(0, (noise + REACH) * BINS_PER_UNIT));
}

/** The log density at each bin's edge, up to a constant. */
function logDensityOf(noise: Float32Array, weights: Float32Array, rows: number): Float64Array {
  const counts = new Float64Array(BINS + 1);
  for (let row = 0; row < noise.length; row++) if (weights[row] > 0) counts[Math.round(binOf(noise[row]))]++;
  const width = BANDWIDTH * rows ** -0.2 * BINS_PER_UNIT;
  const kernel = Array.from({ length: Math.ceil(3 * width) + 1 }, (_, apart) => Math.exp(-0.5 * (apart / width) ** 2));
  return counts.map((_, bin) => {
    let sum = FLOOR * Math.exp(-Math.abs(bin / BINS_PER_UNIT - REACH) / 2);
    for (let apart = 1 - kernel.length; apart < kernel.length; apart++) {
      if (bin + apart >= 0 && bin + apart <= BINS) sum += kernel[Math.abs(apart)] * counts[bin + apart];
    }
    return Math.log(sum);
  });
}

/** out = from - weights x the factors' part, row by row. */
function shift(
  out: Float32Array,
  from: Float32Array,
  { loadings, weights }: Reading,
  by: readonly Float64Array[],
): void {
  for (let f = 0; f < by.length; f++) {
    const [source, factor, loading] = [f === 0 ? from : out, by[f], loadings[f]];
    for (let row = 0; row < out.length; row++) out[row] = source[row] - loading * weights[row] * factor[row];
  }
}

function weighted({ remainder, weights }: Reading): Float32Array {
  const result = new Float32Array(remainder.length);
  for (let row = 0; row < result.length; row++) result[row] = remainder[row] * weights[row];
  return result;
}

function addLogDensity(total: Float64Array, noise: Float32Array, law: Float64Array): void {
  for (let row = 0; row < total.length; row++) {
    const place = binOf(noise[row]);
    const bin = place | 0;
    total[row] += law[bin] + (place - bin) * (law[bin + 1] - law[bin]);
  }
}

/** Moves each row's factors, in place. `root` whitens their Gaussian posterior, and so shapes the steps. */
export function walk(
  factors: Float64Array[],
  readings: readonly Reading[],
  root: readonly Float64Array[],
  random: Random,
): void {
  const rows = factors[0].length;
  const noise = new Float32Array(rows);
  const starts = readings.map(weighted);
  const laws = readings.map((reading, at) => {
    shift(noise, starts[at], reading, factors);
    return logDensityOf(noise, reading.weights, reading.rows.count);
  });
  const logPosterior = (at: readonly Float64Array[]): Float64Array => {
    const total = new Float64Array(rows);
    for (const factor of at) for (let row = 0; row < rows; row++) total[row] -= (factor[row] * factor[row]) / 2;
    for (const [index, reading] of readings.entries()) {
      shift(noise, starts[index], reading, at);
      addLogDensity(total, noise, laws[index]);
    }
    return total;
  };
  const present = logPosterior(factors);
  for (let step = 0; step < STEPS; step++) {
    const proposed = factors.map((factor) => factor.slice());
    for (const line of root) {
      for (let row = 0; row < rows; row++) {
        // Uniform, with variance 1 before the stride.
        const along = STRIDE * Math.sqrt(12 / root.length) * (random.unit() - 0.5);
        for (let f = 0; f < line.length; f++) proposed[f][row] += along * line[f];
      }
    }
    const rival = logPosterior(proposed);
    for (let row = 0; row < rows; row++) {
      if (!(Math.log(random.unit()) < rival[row] - present[row])) continue;
      present[row] = rival[row];
      for (let f = 0; f < factors.length; f++) factors[f][row] = proposed[f][row];
    }
  }
}

/** The values of a single factor over which its rows' likelihoods are summed. */
const LEVELS = Array.from({ length: 41 }, (_, at) => (at - 20) / 5);

function lawOf(values: Float32Array, weights: Float32Array, rows: number): Float64Array {
  const law = logDensityOf(values, weights, rows);
  const total = Math.log(law.reduce((sum, log) => sum + Math.exp(log), 0));
  return law.map((log) => log - total);
}

/**
 * In nats, up to a constant: the likelihood of complete readings, over all the values that their factor could have. They have
 * one factor at the most, whose draw gives its law and those of the noises.
 */
export function logLikelihoodOf(readings: readonly Reading[], drawn: readonly Float64Array[]): number {
  const rows = readings[0].weights.length;
  const [starts, noise] = [readings.map(weighted), new Float32Array(rows)];
  const noiseOf = (index: number, factors: readonly Float64Array[]): Float32Array => {
    noise.set(starts[index]);
    shift(noise, noise, readings[index], factors);
    return noise;
  };
  const laws = readings.map(({ weights }, index) => lawOf(noiseOf(index, drawn), weights, rows));
  const levels = drawn.length > 0 ? LEVELS : [0];
  const prior = new Float64Array(levels.length);
  for (const factor of drawn)
    addLogDensity(
      prior,
      new Float32Array(levels),
      lawOf(new Float32Array(factor), new Float32Array(rows).fill(1), rows),
    );
  const mass = prior.reduce((sum, log) => sum + Math.exp(log), 0);
  const chances = new Float64Array(rows);
  for (const [at, level] of levels.entries()) {
    const [total, fixed] = [
      new Float64Array(rows).fill(prior[at]),
      drawn.map(() => new Float64Array(rows).fill(level)),
    ];
    for (const [index, law] of laws.entries()) addLogDensity(total, noiseOf(index, fixed), law);
    for (let row = 0; row < rows; row++) chances[row] += Math.exp(total[row]) / mass;
  }
  const sumOfLogs = (values: Iterable<number>): number =>
    [...values].reduce((sum, value) => sum + Math.log(value || 1), 0);
  return readings.reduce((sum, { weights }) => sum + sumOfLogs(weights), sumOfLogs(chances));
}
