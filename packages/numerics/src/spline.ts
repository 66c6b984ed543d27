import { kernels, withPanels } from "./kernels.js";
import { quantile, standardize, withoutUnits } from "./moments.js";
import { Panel } from "./panel.js";
import { withSorted } from "./sort.js";
import { subtract } from "./vectors.js";

/** Quantiles, coarse to fine, so that each longer run of columns refines the shorter. */
const INNER_KNOTS = [0.5, 0.17, 0.83, 0.33, 0.67, 0.06, 0.94, 0.25, 0.75, 0.42, 0.58, 0.11, 0.89, 0.02, 0.98];
const BASIS_COLUMNS = 8;
/** The spline is straight beyond this share of the rows at either end. */
const OUTER_KNOT = 0.005;
/** A column with less than this share of its energy left adds nothing, as when knots fall on tied values. */
const REDUNDANT = 1e-10;

function cube(value: number): number {
  return value > 0 ? value * value * value : 0;
}

/** A column in the kernels' memory, and the weights that make it of a constant, x, and the knots' natural cubics. */
interface Part {
  values: Float64Array;
  recipe: Float64Array;
}

function productOf({ values }: Part, other: Part): number {
  return kernels().exports.dotDoubles(values.byteOffset, other.values.byteOffset, values.byteLength);
}

/** part = own × part + times × other. */
function mix({ values, recipe }: Part, own: number, other: Part, times: number): void {
  kernels().exports.mixDoubles(values.byteOffset, own, other.values.byteOffset, times, values.byteLength);
  for (let at = 0; at < recipe.length; at++) recipe[at] = own * recipe[at] + times * other.recipe[at];
}

interface Knots {
  low: number;
  high: number;
  inner: number[];
}

function knotsOf(x: Float64Array, columns: number): Knots {
  if (columns < 2) return { low: 0, high: 0, inner: [] };
  const shares = [OUTER_KNOT, 1 - OUTER_KNOT, ...INNER_KNOTS.slice(0, columns - 1)];
  const [low, high, ...inner] = withSorted(x, (sorted) => shares.map((share) => quantile(sorted, share)));
  return { low, high, inner: inner.filter((knot) => low < knot && knot < high) };
}

const recipeOf = (index: number, { inner }: Knots): Float64Array =>
  new Float64Array(inner.length + 2).fill(1, index, index + 1);

/** What each knot's cubic adds to the standardized `x` and to those before it. They live as long as panels do. */
function bendsOf(x: Float64Array, knots: Knots, most = knots.inner.length): Part[] {
  const [rows, { low, high, inner }] = [x.length, knots];
  if (inner.length === 0) return [];
  const blank = (index: number): Part => ({
    values: kernels()
      .float64(8 * Math.ceil(rows / 8))
      .fill(0, rows),
    recipe: recipeOf(index, knots),
  });
  const constant = blank(0);
  constant.values.fill(1, 0, rows);
  const parts = [blank(1)];
  parts[0].values.set(x);
  inner.forEach((knot, at) => {
    if (parts.length > most) return;
    const part = blank(at + 2);
    const { byteOffset, byteLength } = part.values;
    kernels().exports.naturalCubic(byteOffset, parts[0].values.byteOffset, knot, low, high, rows, byteLength);
    mix(part, 1, constant, -productOf(part, constant) / rows);
    const whole = productOf(part, part);
    for (const earlier of parts) mix(part, 1, earlier, -productOf(part, earlier) / rows);
    const left = productOf(part, part);
    if (!(left > REDUNDANT * whole)) return;
    mix(part, Math.sqrt(rows / left), constant, 0);
    parts.push(part);
  });
  return parts.slice(1);
}

export interface Spline {
  /** Uncorrelated, standardized columns that span natural cubic splines of the input; the first is the input itself. */
  columns: Float64Array[];
  /** The change of the input that moves the first column by one. */
  unit: number;
  /** A weighted sum of the first columns, as a function of any input. It is straight beyond the outer knots. */
  curve(coefficients: ArrayLike<number>): (input: number) => number;
}

/** A basis of `most` columns at the most, which remembers its knots. */
export function fitSpline(input: Float64Array, most = BASIS_COLUMNS): Spline {
  const { values: x, center, unit } = withoutUnits(input);
  const knots = knotsOf(x, most);
  return withPanels(() => {
    const bends = bendsOf(x, knots);
    const recipes = [recipeOf(1, knots), ...bends.map(({ recipe }) => recipe)];
    const columns = [x, ...bends.map(({ values }) => values.slice(0, x.length))];
    return { columns, unit, curve: curveMaker(recipes, knots, [-center / unit, 1 / unit]) };
  });
}

/** Apart from `fitSpline`, so that a curve does not keep the columns alive. */
function curveMaker(
  recipes: Float64Array[],
  { low, high, inner: knots }: Knots,
  [shift, stretch]: number[],
): Spline["curve"] {
  const ascending = [...knots.keys()].sort((a, b) => knots[a] - knots[b]);
  const places = Float64Array.of(low, ...ascending.map((at) => knots[at]), high);
  return (coefficients) => {
    const parts = new Float64Array(knots.length + 2);
    for (let at = 0; at < coefficients.length; at++) subtract(parts, -coefficients[at], recipes[at]);
    const cubes = new Float64Array(places.length);
    for (let place = 0; place < ascending.length; place++) {
      const at = ascending[place];
      const [own, outer] = [parts[at + 2] / (high - knots[at]), parts[at + 2] / (high - low)];
      cubes[0] -= outer;
      cubes[place + 1] = own;
      cubes[places.length - 1] += outer - own;
    }
    const [constant, slope] = parts;
    return (input) => {
      const x = shift + stretch * input;
      let sum = constant + slope * x;
      for (let at = 0; at < places.length && x > places[at]; at++) sum += cubes[at] * cube(x - places[at]);
      return sum;
    };
  };
}

/** The first columns of `fitSpline`, in single precision. */
export function splineBasis(input: Float64Array, most = BASIS_COLUMNS): Float32Array[] {
  const x = standardize(input);
  return withPanels(() => {
    const bends = bendsOf(x, knotsOf(x, BASIS_COLUMNS), most - 1);
    const panel = Panel.allocate(x.length, bends.length);
    for (const [at, { values }] of bends.entries()) {
      kernels().exports.narrow(panel.slice(at).address, values.byteOffset, values.byteLength);
    }
    return [new Float32Array(x), ...panel.toColumns()];
  });
}
