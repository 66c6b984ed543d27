// Calm and wild spells. Series that share them are dependent, though neither moves the other.
import { present } from "@causeflow/core";
import { mean, withPanels } from "@causeflow/numerics";
import { type Block, Fit, selectForward } from "@causeflow/regression";
import type { Past } from "./past.js";
import type { Timeline } from "./timeline.js";

/** In steps. The one that best foretells the sizes is taken. */
const HALF_LIVES = [0.7, 1.2, 2, 4, 8, 16, 40];
/** Spells of any of those lengths show at this one. */
const PROBE_HALF_LIFE = 8;
/** The weight of the overall mean among a row's neighbours, so that a row with none still has a scale. */
const PRIOR_WEIGHT = 0.1;
/**
 * Without the row itself, the shared scale misses a little of it, and sizes still go together; with its full weight
 * they go against each other. About half of it leaves them uncorrelated.
 */
const OWN_ROW_WEIGHT = 0.6;
const MAX_CYCLES = 3;
const SCORING_STEPS = 3;
/** No row is scaled by more than e to this power, as a day on which nothing moves would be. */
const MAX_LOG_SCALE = 3;

/** Weights for a regression may use only the past. To even out the rows, both sides tell more. */
export type Sides = "before" | "both";

export interface Volatility {
  /** The shocks' expected size in each row, about 1 on the whole. */
  scale: Float64Array;
  /** Whether it follows the other series' or the calendar. */
  shared: boolean;
}

/** Absolute values with a mean of 1. */
export function sizesOf(shocks: Float64Array): Float64Array {
  const sizes = shocks.map(Math.abs);
  const usual = mean(present(sizes)) || 1;
  for (let row = 0; row < sizes.length; row++) sizes[row] /= usual;
  return sizes;
}

/** Each row's mean over the columns that have it. */
export function rowMeans(columns: readonly Float64Array[]): Float64Array {
  const [sums, counts] = [new Float64Array(columns[0].length), new Int32Array(columns[0].length)];
  for (const column of columns) {
    for (let row = 0; row < sums.length; row++) {
      if (Number.isNaN(column[row])) continue;
      sums[row] += column[row];
      counts[row]++;
    }
  }
  return sums.map((sum, row) => sum / counts[row]);
}

/** The logarithm of the sizes' average near each row, in which the row itself has the weight `own`. */
export function logAverage(
  timeline: Timeline,
  sizes: Float64Array,
  halfLife: number,
  sides: Sides,
  own = 0,
): Float64Array {
  const { sums, weights } = timeline.neighbours(sizes, halfLife, "before");
  const after = sides === "both" ? timeline.neighbours(sizes, halfLife, "after") : undefined;
  for (let row = 0; row < sums.length; row++) {
    const sum = PRIOR_WEIGHT + sums[row] + (after ? after.sums[row] : 0) + own * (sizes[row] || 0);
    sums[row] = Math.log(sum / (PRIOR_WEIGHT + own + weights[row] + (after ? after.weights[row] : 0)));
  }
  return sums;
}

/** By the Laplace likelihood. */
function bestHalfLife(timeline: Timeline, sizes: Float64Array, sides: Sides): number {
  const losses = HALF_LIVES.map((halfLife) => {
    const logs = logAverage(timeline, sizes, halfLife, sides);
    let loss = 0;
    for (let row = 0; row < logs.length; row++) loss += logs[row] + sizes[row] * Math.exp(-logs[row]) || 0;
    return loss;
  });
  return HALF_LIVES[losses.indexOf(Math.min(...losses))];
}

/** Divides the sizes by their gamma regression on the block, and adds its logarithm to `logScale`. */
function divideOut(sizes: Float64Array, logScale: Float64Array, block: Block): void {
  for (let step = 0; step < SCORING_STEPS; step++) {
    // The logarithm of a size is a good start, and Fisher scoring then removes its bias.
    const working = sizes.map((size) => (step === 0 ? Math.log(0.5 + size / 2) * 2 : size - 1));
    const residuals = withPanels(() => Fit.of(working).with([block]).residuals());
    for (let row = 0; row < sizes.length; row++) {
      const wanted = logScale[row] + (working[row] - residuals[row] || 0);
      const change = Math.max(-MAX_LOG_SCALE, Math.min(MAX_LOG_SCALE, wanted)) - logScale[row];
      logScale[row] += change;
      sizes[row] *= Math.exp(-change);
    }
  }
}

/** Finds each series' volatility: what it shares, then its own, then what the calendar sets. */
export class VolatilityFinder {
  readonly turbulence: Float64Array;
  private readonly probe: Block;
  private common?: { fitted: Float64Array; applied: Float64Array };

  constructor(
    private readonly past: Past,
    shocks: readonly Float64Array[],
    private readonly level: number,
    private readonly sides: Sides,
  ) {
    this.turbulence = rowMeans(shocks.map(sizesOf));
    this.probe = { columns: [logAverage(past.timeline, this.turbulence, PROBE_HALF_LIFE, "before")] };
  }

  /** Undefined where the size of the shocks is steady. */
  of(shocks: Float64Array): Volatility | undefined {
    const { timeline, patterns } = this.past;
    const [sizes, logScale] = [sizesOf(shocks), new Float64Array(shocks.length)];
    // Only the past is tested: an average of both sides would count each pair of rows twice.
    const rises = (block: Block): boolean => {
      const { pValue, sign } = withPanels(() => Fit.of(sizes).test(block));
      return sign > 0 && pValue < this.level;
    };
    const common = rises(this.probe);
    const correction = common ? this.divideOutCommon(sizes, logScale) : undefined;
    const own = rises({ columns: [logAverage(timeline, sizes, PROBE_HALF_LIFE, "before")] });
    if (own) {
      const halfLife = bestHalfLife(timeline, sizes, this.sides);
      divideOut(sizes, logScale, { columns: [logAverage(timeline, sizes, halfLife, this.sides)] });
    }
    // Last, as a spell that has not been taken out would pass for a season.
    const cycles = patterns.filter(({ cycle }) => cycle !== "trend");
    const choice = { blockOf: (block: Block) => block, levelOf: () => this.level / 4 };
    const calendar = withPanels(() => selectForward<Block>(Fit.of(sizes), cycles, choice, MAX_CYCLES));
    if (calendar.length > 0) divideOut(sizes, logScale, { columns: calendar.flatMap(({ columns }) => columns) });
    if (!common && !own && calendar.length === 0) return undefined;
    const scale = logScale.map((value, row) => Math.exp(value + (correction ? correction[row] : 0)));
    return { scale, shared: common || calendar.length > 0 };
  }

  /** Gives what the row's own weight adds to the log scale. It must not be fitted, since it holds the size itself. */
  private divideOutCommon(sizes: Float64Array, logScale: Float64Array): Float64Array {
    const { past, turbulence, sides } = this;
    if (!this.common) {
      const halfLife = bestHalfLife(past.timeline, turbulence, sides);
      const [fitted, applied] = [0, sides === "both" ? OWN_ROW_WEIGHT : 0].map((own) =>
        logAverage(past.timeline, turbulence, halfLife, sides, own),
      );
      this.common = { fitted, applied };
    }
    const { fitted, applied } = this.common;
    divideOut(sizes, logScale, { columns: [fitted] });
    const observed = logScale.map((value, row) => (Number.isNaN(sizes[row]) ? Number.NaN : value));
    const [power] = withPanels(() => Fit.of(observed).coefficients([{ columns: [fitted] }]));
    return applied.map((value, row) => power * (value - fitted[row]));
  }
}
