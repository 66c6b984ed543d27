// A Gaussian draw gets the correlations right, but leaks each column's skewed or sharp-edged noise into the others,
// where kernel tests see it. Metropolis steps under each noise's own law take that out.
import {
  addInterpolated,
  addProduct,
  addSquares,
  copyScaled,
  multiplyRows,
  Panel,
  type Random,
  withPanels,
} from "@causeflow/numerics";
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

/** The log density at each bin's edge, up to a constant. */
function logDensityOf(noise: Float32Array, weights: Float32Array, rows: number): Float64Array {
  const counts = new Float64Array(BINS + 1);
  for (let row = 0; row < noise.length; row++)
    if (weights[row] > 0) {
      const bin = (noise[row] + REACH) * BINS_PER_UNIT + 0.5;
      counts[bin < 0 ? 0 : bin > BINS ? BINS : bin | 0]++;
    }
  const width = BANDWIDTH * Math.max(1, rows) ** -0.2 * BINS_PER_UNIT;
  const kernel = Array.from({ length: Math.ceil(3 * width) + 1 }, (_, apart) => Math.exp(-0.5 * (apart / width) ** 2));
  return counts.map((_, bin) => {
    let sum = FLOOR * Math.exp(-Math.abs(bin / BINS_PER_UNIT - REACH) / 2);
    for (let apart = 1 - kernel.length; apart < kernel.length; apart++) {
      if (bin + apart >= 0 && bin + apart <= BINS) sum += kernel[Math.abs(apart)] * counts[bin + apart];
    }
    return Math.log(sum);
  });
}

/** Lends `use` what these factors leave of a reading, in units of its noise. */
function withNoise<Result>(
  { remainder, loadings, weights }: Reading,
  factors: Panel,
  use: (noise: Panel) => Result,
): Result {
  return withPanels(() => {
    const noise = Panel.of([remainder]);
    addProduct(noise, factors, loadings, -1);
    multiplyRows(noise, noise, Panel.of([weights]));
    return use(noise);
  });
}

function addLogDensities(
  total: Panel,
  readings: readonly Reading[],
  laws: readonly Float64Array[],
  factors: Panel,
): void {
  for (const [at, reading] of readings.entries())
    withNoise(reading, factors, (noise) => addInterpolated(total, noise, laws[at], REACH));
}

/** Moves each row's factors, in place. `root` whitens their Gaussian posterior, and so shapes the steps. */
export function walk(
  factors: Float64Array[],
  readings: readonly Reading[],
  root: readonly Float64Array[],
  random: Random,
): void {
  withPanels(() => {
    const now = Panel.of(factors);
    const { rows, columns } = now;
    const laws = readings.map((reading) =>
      withNoise(reading, now, (noise) => logDensityOf(noise.column(0), reading.weights, reading.rows.count)),
    );
    const logPosterior = (at: Panel): Float32Array => {
      const total = Panel.filled(rows, 1, 0);
      addSquares(total, at);
      copyScaled(total, total, -1 / 2);
      addLogDensities(total, readings, laws, at);
      return total.column(0);
    };
    const present = logPosterior(now);
    const [proposed, strides] = [Panel.allocate(rows, columns), Panel.allocate(rows, columns)];
    const shape = root.flatMap((line) => [...line]);
    for (let step = 0; step < STEPS; step++) {
      for (let f = 0; f < columns; f++) {
        const own = strides.column(f);
        for (let row = 0; row < rows; row++) own[row] = random.unit() - 0.5;
      }
      copyScaled(proposed, now);
      // Uniform, with variance 1 before the stride.
      addProduct(proposed, strides, shape, STRIDE * Math.sqrt(12 / columns));
      const rival = logPosterior(proposed);
      const [from, to] = [proposed, now].map((panel) => factors.map((_, f) => panel.column(f)));
      for (let row = 0; row < rows; row++) {
        if (!(Math.log(random.unit()) < rival[row] - present[row])) continue;
        present[row] = rival[row];
        for (let f = 0; f < columns; f++) to[f][row] = from[f][row];
      }
    }
    for (const [f, factor] of factors.entries()) factor.set(now.column(f));
  });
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
  const chances = new Float64Array(rows);
  withPanels(() => {
    const factors = drawn.length > 0 ? Panel.of(drawn) : Panel.allocate(rows, 0);
    const laws = readings.map((reading) =>
      withNoise(reading, factors, (noise) => lawOf(noise.column(0), reading.weights, rows)),
    );
    const levels = drawn.length > 0 ? LEVELS : [0];
    const logPrior = Panel.filled(levels.length, 1, 0);
    for (const factor of drawn)
      addInterpolated(
        logPrior,
        Panel.of([levels]),
        lawOf(new Float32Array(factor), new Float32Array(rows).fill(1), rows),
        REACH,
      );
    const prior = logPrior.column(0);
    const mass = prior.reduce((sum, log) => sum + Math.exp(log), 0);
    for (const [at, level] of levels.entries()) {
      const total = Panel.filled(rows, 1, prior[at]);
      addLogDensities(total, readings, laws, Panel.filled(rows, drawn.length, level));
      const logs = total.column(0);
      for (let row = 0; row < rows; row++) chances[row] += Math.exp(logs[row]) / mass;
    }
  });
  const sumOfLogs = (values: Iterable<number>): number =>
    [...values].reduce((sum, value) => sum + Math.log(value || 1), 0);
  return readings.reduce((sum, { weights }) => sum + sumOfLogs(weights), sumOfLogs(chances));
}
