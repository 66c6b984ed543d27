// The parts of an additive model: their columns on the fitted rows, and their values anywhere.
import { censusOf, commonestFirst, extent, gather, markLevel } from "@causeflow/core";
import { fitSpline, mean } from "@causeflow/numerics";

/** A column that a model is given. */
export interface Predictor {
  values: Float64Array;
  /** `steps` are a few numbers in order, each of which may have an effect of its own; `levels` have no order. */
  shape: "curve" | "line" | "steps" | "levels";
  /** True if the model may well not need it, so that even its straight part is shrunk. */
  optional?: boolean;
}

/** A function of all the predictors' values. */
export type Surface = (x: Float64Array) => number;

export interface Term {
  /** Unless it has unordered levels, the first is the predictor itself, standardized. */
  columns: Float64Array[];
  /** Each coefficient's prior variance, relative to the others'. Infinity leaves it free. */
  priors: number[];
  /** The change of the predictor that moves the first column by one. */
  unit: number;
  /** For `bend`, see `carriedOn`. */
  surface(coefficients: Float64Array, bend?: number): Surface;
}

/** A smooth curve's k-th bend has about this power of k less variance than its first. */
const SMOOTHNESS = 3;
/** Rarer levels share the commonest one's intercept. */
const MAX_INDICATORS = 60;

const decaying = (count: number): number[] => Array.from({ length: count }, (_, at) => (at + 1) ** -SMOOTHNESS);

/**
 * Beyond the data, a curve goes on at its mean slope over a last stretch as long as the way out. The slope at its very
 * end would carry a ripple on for ever. `bend` moves it that many times the way towards that slope.
 */
function carriedOn(curve: (x: number) => number, least: number, most: number, bend = 0): (x: number) => number {
  return (x) => {
    if (!(x < least || x > most)) return curve(x);
    const edge = x < least ? least : most;
    const stretch = Math.sign(x - edge) * Math.min(most - least, Math.abs(x - edge));
    const steady = curve(edge) + ((x - edge) * (curve(edge) - curve(edge - stretch))) / stretch;
    return steady + bend * (curve(x) - steady);
  };
}

export const within = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

function splineTerm(values: Float64Array, input: number, most: number, optional = false): Term {
  const { columns, unit, curve } = fitSpline(values, most);
  const range = extent(values);
  return {
    columns,
    unit,
    priors: optional ? decaying(columns.length) : [Infinity, ...decaying(columns.length - 1)],
    surface(coefficients, bend) {
      const at = carriedOn(curve(coefficients), ...range, bend);
      return (x) => at(x[input]);
    },
  };
}

/** Indicators of all levels but the `spared` commonest. */
function levelTerm(values: Float64Array, input: number, spared: number, prior: number): Term {
  const census = censusOf(values);
  const levels = commonestFirst(census).slice(spared, spared + MAX_INDICATORS);
  const places = new Map(levels.map((code, at) => [census.levels[code], at]));
  return {
    columns: levels.map((code) => markLevel(new Float64Array(values.length), census, code)),
    priors: levels.map(() => prior),
    unit: Number.NaN,
    surface: (coefficients) => (x) => coefficients[places.get(x[input]) ?? -1] ?? 0,
  };
}

function stepTerm(values: Float64Array, input: number, optional = false): Term {
  const [line, steps] = [splineTerm(values, input, 1, optional), levelTerm(values, input, 2, 1)];
  return {
    columns: [...line.columns, ...steps.columns],
    priors: [...line.priors, ...steps.priors],
    unit: line.unit,
    surface(coefficients) {
      const [straight, rest] = [line.surface(coefficients.subarray(0, 1)), steps.surface(coefficients.subarray(1))];
      return (x) => straight(x) + rest(x);
    },
  };
}

/** The term of the predictor at position `input`, on these rows. A curve has `most` columns at the most. */
export function termOf({ values, shape, optional }: Predictor, input: number, rows: Int32Array, most: number): Term {
  const seen = gather(values, rows);
  if (shape === "levels") return levelTerm(seen, input, 1, optional ? 1 : Infinity);
  if (shape === "steps") return stepTerm(seen, input, optional);
  return splineTerm(seen, input, shape === "line" ? 1 : most, optional);
}

/** The product of two terms' straight parts, which lets one's effect depend on the other. It levels off beyond the data. */
export function productOf(first: Term, second: Term): Term {
  const [a, b] = [first, second].map((term): Surface => {
    const [line, [least, most]] = [term.surface(Float64Array.of(1)), extent(term.columns[0])];
    return (x) => within(line(x), least, most);
  });
  const product = first.columns[0].map((value, row) => value * second.columns[0][row]);
  const center = mean(product);
  return {
    columns: [product.map((value) => value - center)],
    priors: [1],
    unit: Number.NaN,
    surface:
      ([weight]) =>
      (x) =>
        weight * (a(x) * b(x) - center),
  };
}

/** Where each term's coefficients begin among all, and last of all their number. */
export function startsOf(terms: readonly Term[]): number[] {
  const starts = [0];
  for (const { columns } of terms) starts.push(starts[starts.length - 1] + columns.length);
  return starts;
}

/** The sum of the terms. One whose predictor is missing counts as its average, zero. */
export function sumOf(terms: readonly Term[], coefficients: Float64Array, bend?: number): Surface {
  const starts = startsOf(terms);
  const parts = terms.map((term, at) => term.surface(coefficients.subarray(starts[at], starts[at + 1]), bend));
  return (x) => {
    let sum = 0;
    for (let at = 0; at < parts.length; at++) sum += parts[at](x) || 0;
    return sum;
  };
}

/** The term with all its coefficients left free. */
export function unshrunk(term: Term): Term {
  return { ...term, priors: term.priors.map(() => Infinity) };
}
