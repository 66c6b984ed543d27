// Weighted least squares with an intercept for each group of rows, and a covariance that survives uneven noise.
import {
  addProduct,
  addSquares,
  choleskyInPlace,
  crossProduct,
  gram,
  inverseColumn,
  multiplyRows,
  Panel,
  subtract,
  withPanels,
} from "@causeflow/numerics";
import { choosePenalties } from "./shrinkage.js";
import { blockOf, diagonalOf, inverseWith, sandwich, times } from "./symmetric.js";
import type { Term } from "./terms.js";

/** Keeps nearly dependent columns solvable, as a share of each one's energy; the products are only single precision. */
const RIDGE = 1e-5;
/** A row that is fitted almost by itself has its residual enlarged no further than this leverage would. */
const MAX_LEVERAGE = 0.9;

/** The fitted rows' groups, numbered from 0 without gaps. */
export interface Groups {
  codes: Int32Array;
  count: number;
}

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
}

export interface Estimate {
  coefficients: Float64Array;
  covariance: Float64Array;
}

export interface Solution extends Estimate {
  /** The weighted products of the columns, each centred within the groups. */
  products: Float64Array;
  /** Their inverse, with the penalties. */
  inverse: Float64Array;
  residuals: Float64Array;
  /** Each group's best intercept beside these coefficients. */
  intercepts(coefficients: Float64Array): Float64Array;
}

/** Writes the column, centred within each group and weighted, and returns the groups' means. */
function centre(
  out: Float32Array,
  column: Float64Array,
  codes: Int32Array,
  roots: Float64Array,
  totals: Float64Array,
): Float64Array {
  const means = new Float64Array(totals.length);
  for (let row = 0; row < column.length; row++) means[codes[row]] += roots[row] * roots[row] * column[row];
  for (let group = 0; group < means.length; group++) means[group] /= totals[group];
  for (let row = 0; row < column.length; row++) out[row] = roots[row] * (column[row] - means[codes[row]]);
  return means;
}

function leveragesOf(design: Panel, products: Float64Array, penalties: Float64Array): Float32Array {
  const width = design.columns;
  const factor = products.slice();
  for (let at = 0; at < width; at++) factor[at * width + at] += penalties[at];
  choleskyInPlace(factor, width);
  const whitening = new Float64Array(width * width);
  for (let at = 0; at < width; at++) whitening.set(inverseColumn(factor, width, at), at * width);
  const [whitened, squares] = [Panel.filled(design.rows, width, 0), Panel.filled(design.rows, 1, 0)];
  addProduct(whitened, design, whitening);
  addSquares(squares, whitened);
  return squares.column(0);
}

/**
 * The covariance is the jackknife's (HC3; MacKinnon and White, 1985), with the prior's share added as in Wahba's (1983)
 * intervals for splines.
 */
export function solve({ terms, response, groups, weights, shrink, dispersion }: Problem): Solution {
  const { codes, count } = groups;
  const columns = [...terms.flatMap((term) => term.columns), response];
  const [rows, width] = [response.length, columns.length - 1];
  const roots = weights?.map(Math.sqrt) ?? new Float64Array(rows).fill(1);
  const totals = new Float64Array(count);
  for (let row = 0; row < rows; row++) totals[codes[row]] += roots[row] * roots[row];
  return withPanels(() => {
    const all = Panel.allocate(rows, width + 1);
    const [design, rest] = [all.slice(0, width), all.slice(width)];
    const means = columns.map((column, at) => centre(all.column(at), column, codes, roots, totals));
    const whole = gram(all);
    const products = blockOf(whole, 0, width);
    const along = whole.slice(width * (width + 1), -1);
    const ridge = diagonalOf(products).map((energy) => RIDGE * (energy + 1));
    const equations = { products, along, ridge, energy: whole[whole.length - 1], degrees: Math.max(1, rows - count) };
    const none = new Float64Array(width);
    const { fitting, doubting } = shrink
      ? choosePenalties(terms, equations, dispersion)
      : { fitting: none, doubting: none };
    const [firm, loose] = [fitting, doubting].map((penalties) => penalties.map((penalty, at) => penalty + ridge[at]));

    const inverse = inverseWith(products, firm);
    const rough = times(inverse, along);
    addProduct(rest, design, rough, -1);
    // A second step undoes the ridge and the rounding, which would show where the noise is slight.
    const gradient = crossProduct(design, rest).map((product, at) => product - fitting[at] * rough[at]);
    const step = times(inverse, gradient);
    addProduct(rest, design, step, -1);

    const [errors, leverages] = [rest.column(0), leveragesOf(design, products, firm)];
    const residuals = new Float64Array(rows);
    let squares = 0;
    for (let row = 0; row < rows; row++) {
      residuals[row] = errors[row] / roots[row];
      const inGroup = Math.min(MAX_LEVERAGE, (roots[row] * roots[row]) / totals[codes[row]]);
      errors[row] /= (1 - Math.min(MAX_LEVERAGE, leverages[row])) * Math.sqrt(1 - inGroup);
      squares += errors[row] * errors[row];
    }
    multiplyRows(design, design, rest);
    const meat = gram(design).slice();
    for (let at = 0; at < width; at++) {
      meat[at * width + at] += (dispersion ?? squares / rows) * loose[at] + RIDGE * meat[at * width + at];
    }
    return {
      coefficients: rough.map((coefficient, at) => coefficient + step[at]),
      covariance: sandwich(shrink ? inverseWith(products, loose) : inverse, meat),
      products,
      inverse,
      residuals,
      intercepts(coefficients) {
        const intercepts = means[width].slice();
        for (let at = 0; at < width; at++) subtract(intercepts, coefficients[at], means[at]);
        return intercepts;
      },
    };
  });
}
