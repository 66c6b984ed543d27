// Cubic B-splines with a penalty on changes of slope, after Eilers and Marx's P-splines.
import { BAND, countBelow, quantile } from "@causeflow/numerics";

export interface Spline {
  /** Ascending, with each end repeated BAND times. */
  knots: Float64Array;
  size: number;
  /** The sum of squared changes of slope, as a banded quadratic form in the coefficients. Lines cost nothing. */
  roughness: Float64Array;
  /** A weak pull toward zero, which makes the prior on lines proper. */
  ridge: Float64Array;
}

/** For each row, the first of the BAND basis functions that are not zero there, and their values. */
export interface Design {
  first: Int32Array;
  values: Float64Array;
}

/** The prior standard deviation of a curve's level and slope, in standardized units. */
const LINE_DEVIATION = 1.5;

/** Halfway between quantiles and an even grid, on a scale that draws long tails in. */
function placeKnots(x: Float64Array): Float64Array {
  const segments = Math.round(2 * Math.cbrt(x.length));
  const sorted = x.map(Math.asinh).sort();
  const [low, high] = [sorted[0], sorted[sorted.length - 1]];
  return Float64Array.from({ length: segments + 2 * BAND - 1 }, (_, knot) => {
    const share = Math.min(1, Math.max(0, (knot - BAND + 1) / segments));
    return Math.sinh((quantile(sorted, share) + low + share * (high - low)) / 2);
  });
}

/** A spline over the range of `x`, which is standardized and not constant. */
export function createSpline(x: Float64Array): Spline {
  const knots = placeKnots(x);
  const size = knots.length - BAND;
  // Coefficients that lie on a line over these points give that line.
  const sites = Array.from({ length: size }, (_, at) => (knots[at + 1] + knots[at + 2] + knots[at + 3]) / 3);
  const [roughness, ridge] = [new Float64Array(BAND * size), new Float64Array(BAND * size)];
  sites.forEach((site, at) => {
    ridge[BAND * at] = 2 / (size * LINE_DEVIATION ** 2 * (1 + site ** 2));
    if (at < 2) return;
    const [after, before] = [1 / (site - sites[at - 1]), 1 / (sites[at - 1] - sites[at - 2])];
    const change = [after, -after - before, before];
    for (let near = 0; near < 3; near++) {
      for (let far = near; far < 3; far++) roughness[BAND * (at - near) + far - near] += change[near] * change[far];
    }
  });
  return { knots, size, roughness, ridge };
}

/** De Boor's recursion. Beyond the knots, a curve continues along its tangent. */
export function createDesign({ knots, size }: Spline, x: Float64Array): Design {
  const design = { first: new Int32Array(x.length), values: new Float64Array(BAND * x.length) };
  x.forEach((point, row) => {
    const span = Math.min(size - 1, Math.max(BAND - 1, countBelow(knots, point) - 1));
    const values = design.values.subarray(BAND * row, BAND * (row + 1));
    design.first[row] = span - BAND + 1;
    if (point < knots[0] || point > knots[size]) {
      const beyond = (3 * (point - knots[point < knots[0] ? 0 : size])) / (knots[span + 1] - knots[span]);
      values.set(beyond < 0 ? [1 - beyond, beyond, 0, 0] : [0, 0, -beyond, 1 + beyond]);
      return;
    }
    values[0] = 1;
    for (let degree = 1; degree < BAND; degree++) {
      for (let at = degree - 1; at >= 0; at--) {
        const [left, right] = [knots[span + at + 1 - degree], knots[span + at + 1]];
        const passed = (values[at] * (point - left)) / (right - left);
        values[at + 1] += passed;
        values[at] -= passed;
      }
    }
  });
  return design;
}

export function evaluate({ first, values }: Design, coefficients: Float64Array): Float64Array {
  const heights = new Float64Array(first.length);
  for (let row = 0; row < first.length; row++) {
    const at = BAND * row;
    const basis = first[row];
    heights[row] =
      values[at] * coefficients[basis] +
      values[at + 1] * coefficients[basis + 1] +
      values[at + 2] * coefficients[basis + 2] +
      values[at + 3] * coefficients[basis + 3];
  }
  return heights;
}
