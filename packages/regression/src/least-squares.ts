// An additive model by weighted least squares within groups, with a covariance that survives uneven noise.
import {
  addProduct,
  addSquares,
  crossProduct,
  gram,
  inverseRoots,
  multiplyRows,
  Panel,
  subtract,
  whiteningOf,
  withPanels,
} from "@causeflow/numerics";
import { Matrix } from "ml-matrix";
import type { Term } from "./additive.js";
import { Design, type Groups, RIDGE, withRidge } from "./design.js";
import { type Estimate, squareOf } from "./estimate.js";
import { applied } from "./normal-equations.js";
import { choosePenalties } from "./shrinkage.js";

/** A row that is fitted almost by itself has its residual enlarged no further than this leverage would. */
const MAX_LEVERAGE = 0.9;
/** The bias of short histories is found only to about this share, over the rows of each. */
const MENDING_ERROR = 2.5;

export interface Problem {
  terms: readonly Term[];
  /** Of a size near 1. */
  response: Float64Array;
  groups: Groups;
  weights?: Float64Array;
  /** Whether to heed the terms' priors. */
  shrink?: boolean;
  /** The variance of the weighted noise, if it is known. */
  dispersion?: number;
  /** For each resample, a sign for each of the `rows` of a table. Fits that share them keep their joint errors. */
  resampling?: { signs: readonly Float32Array[]; rows: Int32Array };
}

export interface Solution extends Estimate {
  /** The weighted products of the columns, each centred within the groups. */
  products: Matrix;
  /** Their inverse, with the penalties. */
  inverse: Matrix;
  residuals: Float64Array;
  /** The coefficients in each resample of the wild bootstrap (Wu, 1986). */
  resampled: Float64Array[];
  /** Each group's best intercept beside these coefficients. */
  intercepts(coefficients: Float64Array): Float64Array;
}

function leveragesOf(design: Panel, products: Float64Array, penalties: Float64Array): Panel {
  const width = design.columns;
  const factor = products.slice();
  for (let at = 0; at < width; at++) factor[at * width + at] += penalties[at];
  const [whitened, squares] = [Panel.filled(design.rows, width, 0), Panel.filled(design.rows, 1, 0)];
  addProduct(whitened, design, whiteningOf(factor, width));
  addSquares(squares, whitened);
  return squares;
}

/** Divides the errors by 1 - `leverages`, and by the root of the same for the groups' intercepts. It overwrites both. */
function enlarge(errors: Panel, leverages: Panel, inGroups: Panel): void {
  for (const own of [leverages, inGroups]) inverseRoots(own, own, -1, 1 - MAX_LEVERAGE);
  for (const factors of [leverages, leverages, inGroups]) multiplyRows(errors, errors, factors);
}

/** For each resample, the sum of the rows' scores under its signs. */
function signedSums(scores: Panel, { signs, rows }: NonNullable<Problem["resampling"]>): Float64Array[] {
  const panel = Panel.allocate(rows.length, signs.length);
  for (const [at, column] of signs.entries()) panel.set(at, column, rows);
  const sums = crossProduct(panel, scores);
  return signs.map((_, at) => sums.slice(at * scores.columns, (at + 1) * scores.columns));
}

/**
 * The covariance is the jackknife's (HC3; MacKinnon and White, 1985), with the prior's share added as in Wahba's (1983)
 * intervals for splines.
 */
function fitWithin({ terms, response, groups, weights, shrink, dispersion, resampling }: Problem): Solution {
  const columns = terms.flatMap((term) => term.columns);
  const [rows, width] = [response.length, columns.length];
  return withPanels(() => {
    const design = new Design([...columns, response], groups, weights);
    const { means } = design;
    const equations = design.equations([...columns.keys()], width);
    const total = { energy: design.gram[design.gram.length - 1], degrees: Math.max(1, rows - groups.count) };
    const penalties = shrink ? choosePenalties(terms, equations, total, dispersion) : undefined;
    const { coefficients, inverse, errors } = design.fit(width, width, penalties?.fitting);

    const scores = design.panel.slice(0, width);
    const leverages = leveragesOf(scores, equations.products, withRidge(equations, penalties?.fitting));
    const residuals = design.unweighted(errors).doubles(0);
    enlarge(errors, leverages, design.groupLeverages());
    const [squares] = gram(errors);
    multiplyRows(scores, scores, errors);
    const [meat, loose] = [gram(scores).slice(), withRidge(equations, penalties?.doubting)];
    for (let at = 0; at < width; at++) {
      meat[at * width + at] += (dispersion ?? squares / rows) * loose[at] + RIDGE * meat[at * width + at];
    }
    const bread = squareOf(penalties ? equations.solve(loose).inverse : inverse);
    return {
      coefficients,
      covariance: bread.mmul(squareOf(meat)).mmul(bread),
      products: squareOf(equations.products),
      inverse: squareOf(inverse),
      residuals,
      resampled: (resampling ? signedSums(scores, resampling) : []).map((sums) =>
        applied(inverse, sums).map((step, at) => coefficients[at] + step),
      ),
      intercepts(slopes) {
        const intercepts = means[width].slice();
        for (let at = 0; at < width; at++) subtract(intercepts, slopes[at], means[at]);
        return intercepts;
      },
    };
  });
}

/**
 * A history's intercept takes a share of the past's effect, and in half the rows twice that share. The difference shows
 * it (Dhaene and Jochmans, 2015).
 */
export function leastSquares(problem: Problem): Solution {
  const [fit, { halves }] = [fitWithin(problem), problem.groups];
  if (!halves) return fit;
  const { coefficients: halved } = fitWithin({ ...problem, groups: halves, resampling: undefined });
  const correction = fit.coefficients.map((coefficient, at) => coefficient - halved[at]);
  const mended = (own: Float64Array, times = 1): Float64Array =>
    own.map((coefficient, at) => coefficient + times * correction[at]);
  const error = (MENDING_ERROR * problem.groups.count) / problem.response.length;
  const doubt = Matrix.columnVector([...correction]).mul(error);
  return {
    ...fit,
    coefficients: mended(fit.coefficients),
    covariance: doubt.mmul(doubt.transpose()).add(fit.covariance),
    resampled: fit.resampled.map((own, draw) => mended(own, 1 + (-1) ** draw * error)),
  };
}
