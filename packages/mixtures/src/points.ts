import { canonicalSample, type End, spreadTies } from "@causeflow/mechanisms";
import { createRandom, deriveSeed, quantile, variance } from "@causeflow/numerics";

/** A column in canonical row order and without its units: the caller's value = center + unit * value. */
export interface Axis {
  values: Float64Array;
  center: number;
  unit: number;
  /** The leading `values`, as many as are fitted, with a trace of noise. */
  blurred: Float64Array;
  /** The same with rounding undone, without which each level of a count would pass for a mechanism. */
  untied: Float64Array;
}

/** A pair in a form that is the same under any row order, any units, and either order of its columns. */
export interface Points {
  x: Axis;
  y: Axis;
  /** The caller's row for each of ours. Ours are shuffled, so any leading run of them is a fair subsample. */
  order: number[];
  /** Swapping the columns would give the same data. */
  isSymmetric: boolean;
}

type Plain = Pick<Axis, "values" | "center" | "unit">;

/** Without this much noise, a spline's own error on an exact curve would be a finding. */
const BLUR = 0.005;
/** The distance from the 5th to the 95th percentile of a standard normal law. */
const NORMAL_RANGE = 3.29;
/** Wild values are drawn in to this many units, where they stay wild but cannot swamp a sum. */
export const FARTHEST = 1e4;

/** Like standardizing, but by quantiles, which a wild value cannot move. */
function removeUnits(column: Float64Array): Plain {
  const sorted = column.toSorted();
  const center = quantile(sorted, 0.5);
  const unit = (quantile(sorted, 0.95) - quantile(sorted, 0.05)) / NORMAL_RANGE || Math.sqrt(variance(sorted)) || 1;
  const values = column.map((value) => Math.max(-FARTHEST, Math.min(FARTHEST, (value - center) / unit)));
  return { values, center, unit };
}

/** `maxRows` bounds the rows that are fitted. */
export function canonicalPoints(x: Float64Array, y: Float64Array, maxRows: number, seed: number): Points {
  const [plainX, plainY] = [x, y].map(removeUnits);
  const { first, second, sign, order } = canonicalSample({ x: plainX.values, y: plainY.values }, seed);
  const toAxis = (plain: Plain, end: End): Axis => {
    const flip = Math.sign(end.unit);
    const values = plain.values.map((_, row) => flip * plain.values[order[row]]);
    const random = createRandom(deriveSeed(seed, "ties", end === first ? 0 : 1));
    const fitted = values.slice(0, maxRows);
    const noise = fitted.map(() => BLUR * random.gaussian());
    const [blurred, untied] = [fitted, spreadTies(fitted, random)].map((list) =>
      list.map((value, row) => value + noise[row]),
    );
    return { values, center: plain.center, unit: flip * plain.unit, blurred, untied };
  };
  const [endX, endY] = sign < 0 ? [second, first] : [first, second];
  return { x: toAxis(plainX, endX), y: toAxis(plainY, endY), order, isSymmetric: sign === 0 };
}
