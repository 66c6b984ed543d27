// Ways to share the rows among mechanisms, from which EM sets out. Each is one array of memberships per mechanism.
import { sum } from "@causeflow/core";
import { type Random, ranks } from "@causeflow/numerics";
import type { Fit, Problem } from "./model.js";

export type Start = Float64Array[];

/** Bounds the starts for each pair of curves. */
const MAX_MEETINGS = 6;
/** A new mechanism sets out with this share of the rows... */
const NEWCOMER_SHARE = 0.12;
/** ...but with none whose standardized effect is beyond this, since a wild value would drag its curve away. */
const WILD = 10;

/** Layers of rows, from the lowest residual of one curve through all of them to the highest. */
export function layers(single: Fit, shares: number[]): Start {
  const [residuals] = single.posterior.residuals;
  const [inliers] = single.posterior.memberships;
  const order = ranks(residuals);
  let top = 0;
  return shares.map((share) => {
    const bottom = top;
    top += share * order.length;
    return order.map((rank, row) => (rank >= bottom && rank < top ? inliers[row] : 0));
  });
}

export function randomShares(random: Random, count: number): number[] {
  const sizes = Array.from({ length: count }, () => random.between(0.2, 1) ** 2);
  const total = sum(sizes);
  return sizes.map((size) => size / total);
}

/** Each way to part one mechanism into its rows above and its rows below its curve. */
export function splits({ posterior: { memberships, residuals } }: Fit): Start[] {
  return memberships.map((membership, k) => [
    ...memberships.toSpliced(k, 1),
    ...[1, -1].map((side) => membership.map((share, row) => (side * residuals[k][row] > 0 ? share : 0))),
  ]);
}

/** One more mechanism, for the rows that lie farthest above, below, or to either side of the curve nearest to them. */
export function additions({ posterior: { memberships, residuals } }: Fit, y: Float64Array): Start[] {
  const misses = y.map((_, row) =>
    residuals.reduce((best, list) => (Math.abs(list[row]) < Math.abs(best) ? list[row] : best), Infinity),
  );
  return [(z: number) => z, (z: number) => -z, Math.abs].map((measure) => {
    const taken = ranks(misses.map(measure)).map((rank, row) =>
      rank >= (1 - NEWCOMER_SHARE) * y.length && Math.abs(y[row]) < WILD ? 1 : 0,
    );
    return [...memberships.map((list) => list.map((share, row) => share * (1 - taken[row]))), taken];
  });
}

/** The rows at which the gap between two curves is narrowest, locally; the narrowest first. */
function findMeetings(first: Float64Array, second: Float64Array): number[] {
  const gaps = first.map((height, row) => Math.abs(height - second[row]));
  return [...gaps.keys()]
    .filter((row) => gaps[row] < gaps[row - 1] && gaps[row] <= gaps[row + 1])
    .sort((a, b) => gaps[a] - gaps[b])
    .slice(0, MAX_MEETINGS);
}

/** Mechanisms `a` and `b` trade rows from each of `meetings` on. */
function trade(memberships: Start, a: number, b: number, meetings: number[]): Start {
  const isTraded = (row: number): boolean => meetings.filter((meeting) => row >= meeting).length % 2 === 1;
  const join = (own: number, other: number): Float64Array =>
    memberships[own].map((share, row) => (isTraded(row) ? memberships[other][row] : share));
  return memberships.with(a, join(a, b)).with(b, join(b, a));
}

/**
 * Where two curves meet, they may cross or only touch, and EM cannot pass from one reading to the other.
 * These starts take the other reading at each meeting alone, and at the narrowest two, three and so on together.
 */
export function crossings({ posterior: { memberships, heights } }: Fit): Start[] {
  return memberships.flatMap((_, a) =>
    memberships.slice(0, a).flatMap((_, b) => {
      const meetings = findMeetings(heights[a], heights[b]);
      const together = meetings.map((_, last) => meetings.slice(0, last + 1)).slice(1);
      return [...meetings.map((meeting) => [meeting]), ...together].map((rows) => trade(memberships, a, b, rows));
    }),
  );
}

/** Each row goes to the nearest of some lines, each through two random rows. */
export function randomLines(random: Random, { x, y }: Problem, single: Fit, count: number): Start {
  const [inliers] = single.posterior.memberships;
  const half = Math.floor(x.length / 2);
  const distances = Array.from({ length: count }, () => {
    const [left, right] = [random.below(half), half + random.below(half)];
    const slope = (y[right] - y[left]) / (x[right] - x[left] || 1);
    return y.map((height, row) => Math.abs(height - y[left] - slope * (x[row] - x[left])));
  });
  const nearest = y.map((_, row) => Math.min(...distances.map((list) => list[row])));
  return distances.map((list) => list.map((distance, row) => (distance === nearest[row] ? inliers[row] : 0)));
}
