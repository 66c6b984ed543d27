// 95% intervals: of one estimate, of a sample of draws, and over several graphs.
import { chiSquareTail, quantile } from "@causeflow/numerics";
import { marginOf } from "@causeflow/regression";

export interface Interval {
  estimate: number;
  low: number;
  high: number;
}

/** The answer under another graph. */
export interface Rival {
  chance: number;
  estimate: number;
  variance: number;
}

const TAIL = 0.025;
const HALVINGS = 50;

export function around(estimate: number, variance: number, degrees: number): Interval {
  const margin = marginOf(variance, degrees);
  return { estimate, low: estimate - margin, high: estimate + margin };
}

export function amongDraws(estimate: number, draws: Float64Array): Interval {
  // A draw that has overflowed could lie on either side.
  const bound = (share: number, lost: number): number =>
    quantile(draws.map((draw) => (Number.isFinite(draw) ? draw : lost)).sort(), share);
  const [low, high] = [bound(TAIL, -Number.MAX_VALUE), bound(1 - TAIL, Number.MAX_VALUE)];
  return { estimate, low: Math.min(estimate, low), high: Math.max(estimate, high) };
}

export const withoutBounds = ({ estimate }: Interval): Interval => ({ estimate, low: -Infinity, high: Infinity });

function chanceAbove(point: number, estimate: number, variance: number): number {
  if (!(variance > 0)) return Number(estimate > point);
  const tail = chiSquareTail((point - estimate) ** 2 / variance, 1) / 2;
  return point > estimate ? tail : 1 - tail;
}

/** The point from `least` on above which the rivals, each with its chance, leave no more than a tail. */
function upperBound(least: number, rivals: readonly Rival[]): number {
  const isBeyond = (point: number): boolean =>
    rivals.reduce(
      (none, { chance, estimate, variance }) => none * (1 - chance * chanceAbove(point, estimate, variance)),
      1,
    ) >=
    1 - TAIL;
  if (isBeyond(least)) return least;
  let [low, high] = [least, Math.max(...rivals.map(({ estimate, variance }) => estimate + 5 * Math.sqrt(variance)))];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (low + high) / 2;
    if (isBeyond(middle)) high = middle;
    else low = middle;
  }
  return rivals.find(({ estimate }) => low <= estimate && estimate <= high)?.estimate ?? high;
}

/** The interval, reaching as far towards each rival as its chance demands. */
export function besideRivals({ estimate, low, high }: Interval, rivals: readonly Rival[]): Interval {
  const known = rivals.filter((rival) => Number.isFinite(rival.estimate + rival.variance));
  const mirrored = known.map((rival) => ({ ...rival, estimate: -rival.estimate }));
  return { estimate, low: 0 - upperBound(-low, mirrored), high: upperBound(high, known) };
}
