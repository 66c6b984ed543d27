/** The law of a residual that has been divided by its scale. */
export interface NoiseLaw {
  density(z: number): number;
  /** Minus the slope of the log density. */
  score(z: number): number;
  /** Fisher information for a shift, and for the log of the scale. */
  shiftInformation: number;
  scaleInformation: number;
  /** The share of a Fisher scoring step to take. Under a skewed law, steps in location and in scale overlap. */
  stride: number;
}

export const GAUSSIAN: NoiseLaw = {
  // Far out, the density would be slow to compute and nothing beside an outlier's.
  density: (z) => (z * z < 64 ? Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI) : 0),
  score: (z) => z,
  shiftInformation: 1,
  scaleInformation: 2,
  stride: 1,
};

/** The bins are even in asinh(z / unit): narrow in the middle, and wide in the tails, where rows are few. */
const BIN = 0.02;
const BINS = 400;
/** In mean absolute residuals. */
const UNIT = 2.5;
/** Keeps the log density finite in empty tails. */
const FLOOR = 1e-12;
/** Any more, and steps overshoot. */
const LEARNED_STRIDE = 0.6;

interface Block {
  mass: number;
  width: number;
  bins: number;
}

/** Pools adjacent violators. Gives the best rising density of all the bins, and the likelihood of each prefix's. */
function fitRising(masses: number[], widths: number[]): { density: number[]; likelihoods: number[] } {
  const likelihoodOf = ({ mass, width }: Block): number => (mass > 0 ? mass * Math.log(mass / width) : 0);
  const blocks: Block[] = [];
  const likelihoods = [0];
  masses.forEach((mass, bin) => {
    const block = { mass, width: widths[bin], bins: 1 };
    let likelihood = likelihoods[bin];
    for (let last = blocks.at(-1); last && last.mass * block.width > block.mass * last.width; last = blocks.at(-1)) {
      likelihood -= likelihoodOf(last);
      block.mass += last.mass;
      block.width += last.width;
      block.bins += last.bins;
      blocks.pop();
    }
    blocks.push(block);
    likelihoods.push(likelihood + likelihoodOf(block));
  });
  return { density: blocks.flatMap(({ mass, width, bins }) => Array(bins).fill(mass / width)), likelihoods };
}

/** Grenander's estimate: the likeliest histogram that rises and then falls. */
function fitUnimodal(masses: number[], widths: number[]): number[] {
  const fromLeft = (bins: number) => fitRising(masses.slice(0, bins), widths);
  const fromRight = (bins: number) => fitRising(masses.toReversed().slice(0, bins), widths.toReversed());
  const [left, right] = [fromLeft(BINS).likelihoods, fromRight(BINS).likelihoods];
  const totals = left.map((likelihood, bins) => likelihood + right[BINS - bins]);
  const peak = totals.indexOf(Math.max(...totals));
  return [...fromLeft(peak).density, ...fromRight(BINS - peak).density.reverse()];
}

/** On the bins' scale. Past 100 rows it shrinks faster, or a second mechanism would be bought to sharpen a hard edge. */
function bandwidth(rows: number): number {
  return Math.min(0.6 / Math.cbrt(rows), 2.8 / Math.cbrt(rows) ** 2);
}

/** A Gaussian blur, which cannot add a peak. */
function blur(values: number[], deviation: number): Float64Array {
  const reach = Math.ceil(5 * deviation);
  const kernel = Float64Array.from({ length: reach + 1 }, (_, gap) => Math.exp(-0.5 * (gap / deviation) ** 2));
  const blurred = new Float64Array(values.length);
  values.forEach((value, bin) => {
    if (value === 0) return;
    const end = Math.min(values.length - 1, bin + reach);
    for (let near = Math.max(0, bin - reach); near <= end; near++)
      blurred[near] += value * kernel[Math.abs(near - bin)];
  });
  return blurred;
}

function interpolate(table: Float64Array, position: number): number {
  if (!(position >= 0 && position < table.length - 1)) return 0;
  const bin = Math.floor(position);
  return table[bin] + (position - bin) * (table[bin + 1] - table[bin]);
}

/**
 * A smooth law of any skew and any tails, but with one peak: a second peak is a second mechanism.
 * Each list of residuals has its list of weights.
 */
export function learnLaw(residuals: Float64Array[], weights: Float64Array[]): NoiseLaw {
  const visit = (action: (z: number, weight: number) => void): void =>
    residuals.forEach((list, index) => {
      for (let row = 0; row < list.length; row++)
        if (weights[index][row] > 1e-6) action(list[row], weights[index][row]);
    });
  let [total, size] = [0, 0];
  visit((z, weight) => {
    total += weight;
    size += weight * Math.abs(z);
  });
  if (!(size > 0)) return GAUSSIAN;
  const unit = (UNIT * size) / total;
  const positionOf = (z: number): number => Math.asinh(z / unit) / BIN + BINS / 2;
  const masses = new Array<number>(BINS).fill(0);
  visit((z, weight) => {
    masses[Math.min(BINS - 1, Math.max(0, Math.round(positionOf(z))))] += weight;
  });
  const centers = masses.map((_, bin) => unit * Math.sinh(BIN * (bin - BINS / 2)));
  const widths = centers.map((center) => BIN * Math.sqrt(unit ** 2 + center ** 2));
  const heights = blur(fitUnimodal(masses, widths), Math.max(1, bandwidth(total) / BIN));
  const area = heights.reduce((sum, height, bin) => sum + height * widths[bin], 0);
  const densities = heights.map((height) => height / area + FLOOR);
  const scores = densities.map(
    (density, bin) => Math.log((densities[bin - 1] ?? density) / (densities[bin + 1] ?? density)) / (2 * widths[bin]),
  );
  const expect = (term: (bin: number) => number): number =>
    densities.reduce((sum, density, bin) => sum + density * widths[bin] * term(bin), 0);
  return {
    density: (z) => interpolate(densities, positionOf(z)),
    score: (z) => interpolate(scores, positionOf(z)),
    shiftInformation: expect((bin) => scores[bin] ** 2),
    scaleInformation: expect((bin) => (centers[bin] * scores[bin] - 1) ** 2),
    stride: LEARNED_STRIDE,
  };
}
