// The slope of each edge into one variable, and what the edge changes in it.

import { type EdgeAttributes, gather, toDigits } from "@causeflow/core";
import {
  addProduct,
  dot,
  gram,
  momentsOf,
  multiplyRows,
  Panel,
  standardize,
  variance,
  withPanels,
} from "@causeflow/numerics";
import {
  combined,
  Design,
  type Estimate,
  type Groups,
  leastSquares,
  marginOf,
  partOf,
  type Solution,
  startsOf,
  type Term,
  waldTest,
} from "@causeflow/regression";
import { Matrix } from "ml-matrix";
import { type Exposure, familyOf, plainTerms } from "./family.js";
import { hasOrder, type Readings } from "./readings.js";
import type { Remark } from "./remark.js";
import { needsStraightFit, straightFitsOf } from "./straight-fits.js";
import type { FamilyQuestion, MechanismQuestion } from "./structure.js";

export type EdgeEffect = Pick<EdgeAttributes, "effect" | "actsOn">;

/** Every edge is asked whether it acts on the spread, so chance must seldom say so. */
const SPREAD_LEVEL = 0.001;
const MEAN_LEVEL = 0.01;
/** In mean squares: larger squared residuals are cut to this, so that a heavy tail does not drown the test. */
const MAX_SQUARE = 9;
/** A parent with less than this share of its variance within the groups is fixed by them, and has no slope. */
const LEAST_VARIATION = 1e-8;
/** Far finer than any interval, and short in a file. */
const DIGITS = 6;

/** The line that is nearest to a term's curve. Its slope is a weighted mean of the curve's own. */
function slopeOf({ columns }: Term, start: number, fit: Solution): { slope: number; variance: number } | undefined {
  const [x, end] = [columns[0], start + columns.length];
  const products = Float64Array.from(fit.products.getRow(start).slice(start, end));
  if (!(products[0] > LEAST_VARIATION * x.length)) return undefined;
  const shares = products.map((product) => product / products[0]);
  const { estimate: slope, variance: ofCurve } = combined(partOf(fit, start, end), shares);
  // A curve's nearest line also depends on where the sample happened to fall along it.
  const ofSample = withPanels(() => {
    const [own, bend] = [Panel.of(columns), Panel.filled(x.length, 1, 0)];
    addProduct(
      bend,
      own,
      fit.coefficients.slice(start, end).map((weight, at) => (at === 0 ? weight - slope : weight)),
    );
    addProduct(bend, Panel.filled(x.length, 1, 1), [-momentsOf(bend).mean]);
    multiplyRows(bend, bend, own.slice(0, 1));
    return gram(bend)[0] / x.length ** 2;
  });
  return { slope, variance: ofCurve + ofSample };
}

function cappedSquares(residuals: Float64Array): Float64Array {
  const unit = dot(residuals, residuals) / residuals.length || 1;
  const squares = new Float64Array(residuals.length);
  for (let row = 0; row < squares.length; row++) squares[row] = Math.min(MAX_SQUARE, residuals[row] ** 2 / unit);
  return squares;
}

/** The regression of the squared residuals on the same terms, if the noise were even (Koenker, 1981). */
function spreadFit({ residuals, inverse }: Solution, terms: readonly Term[], groups: Groups): Estimate {
  const squares = withPanels(() => new Design([cappedSquares(residuals)], groups).panel.doubles(0));
  const noise = dot(squares, squares) / (squares.length - groups.count);
  const along = Matrix.columnVector(terms.flatMap(({ columns }) => columns.map((column) => dot(column, squares))));
  return { coefficients: Float64Array.from(inverse.mmul(along).to1DArray()), covariance: Matrix.mul(inverse, noise) };
}

/** From an additive model of all the parents. */
function additiveEffects(readings: Readings, question: FamilyQuestion, exposure: Exposure): EdgeEffect[] {
  const { variables } = readings.dataset;
  const family = hasOrder(variables[question.child]) && familyOf(readings, question, exposure);
  if (!family) return question.parents.map(() => ({}));
  const { groups, rows } = family;
  const values = gather(family.response, rows);
  const deviation = Math.sqrt(variance(values));
  const terms = plainTerms(family);
  const starts = startsOf(terms);
  const location = leastSquares({ terms, groups, response: standardize(values) });
  // The spread of a few levels follows from their mean.
  const hasSpread = variables[question.child].kind === "continuous";
  const spread = hasSpread && spreadFit(location, terms, groups);

  return question.parents.map(({ variable }, at): EdgeEffect => {
    const movesSpread = spread && waldTest(partOf(spread, starts[at], starts[at + 1])) < SPREAD_LEVEL;
    const actsOn = !movesSpread
      ? "mean"
      : waldTest(partOf(location, starts[at], starts[at + 1])) < MEAN_LEVEL
        ? "both"
        : "spread";
    const line = hasOrder(variables[variable]) && slopeOf(terms[at], starts[at], location);
    if (!line) return { actsOn };
    const margin = marginOf(line.variance, rows.length - groups.count - starts[terms.length]);
    return {
      ...effectOf([0, -margin, margin].map((step) => ((line.slope + step) * deviation) / terms[at].unit)),
      actsOn,
    };
  });
}

/** Nothing if the slope has no bounds. */
function effectOf(figures: number[]): EdgeEffect {
  const [slope, low, high] = figures.map((figure) => toDigits(figure, DIGITS));
  return Number.isFinite(low + high) ? { effect: { slope, low, high } } : {};
}

/** One answer for each parent. `targeted` gives the conditions that set a variable. */
export function edgeEffects(
  readings: Readings,
  question: MechanismQuestion,
  targeted: (child: number) => readonly number[],
): { effects: EdgeEffect[]; remarks: Remark[] } {
  const effects = additiveEffects(readings, question, { targeted: targeted(question.child) });
  if (!needsStraightFit(question)) return { effects, remarks: [] };
  const fits = straightFitsOf(readings, question, targeted) ?? [];
  const own = fits.flatMap(({ parts, coefficients }) =>
    parts
      .filter(({ child }) => child === question.child)
      .map(({ start, low, high, term }) =>
        effectOf([coefficients[start], low, high].map((figure) => figure / term.unit)),
      ),
  );
  return {
    effects: effects.map(({ actsOn }, at) => ({ ...own[at], ...(actsOn && { actsOn }) })),
    remarks: fits.flatMap(({ remarks }) => remarks),
  };
}
