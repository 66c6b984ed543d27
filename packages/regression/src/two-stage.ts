// Two-stage least squares, with intervals that hold under weak instruments (Anderson and Rubin, 1949).
import { sum } from "@causeflow/core";
import { dot, subtract } from "@causeflow/numerics";
import { Matrix, pseudoInverse } from "ml-matrix";
import { type Estimate, waldTest } from "./estimate.js";
import { marginOf } from "./margin.js";

/** The first stage's F below which an instrument is weak (Staiger and Stock, 1997). */
const WEAK_F = 10;
/** How far a slope's weights may be from picking out its own column, before the instruments are said not to reach it. */
const SINGULAR = 1e-4;

export interface InstrumentedSlope {
  /** Of the 95% interval. They are infinite where the instruments cannot bound the slope. */
  low: number;
  high: number;
  weak: boolean;
}

export interface TwoStage extends Estimate {
  slopes: InstrumentedSlope[];
  /** The p-value of all the instruments telling the same (Hansen, 1982). It is 1 if none is spare. */
  agreement: number;
}

type Columns = readonly Float64Array[];

const productsOf = (a: Columns, b: Columns): Matrix => new Matrix(a.map((left) => b.map((right) => dot(left, right))));
const rowByRow = (a: Float64Array, b: Float64Array): Float64Array => a.map((value, row) => value * b[row]);

/** A sum of the columns for each column of `weights`. */
function mixed(columns: Columns, weights: Matrix): Float64Array[] {
  return Array.from({ length: weights.columns }, (_, at) => {
    const sum = new Float64Array(columns[0].length);
    for (const [k, column] of columns.entries()) subtract(sum, -weights.get(k, at), column);
    return sum;
  });
}

/** The inverse of the columns' products, whatever their units. */
function inverseProducts(columns: Columns): Matrix {
  const products = productsOf(columns, columns);
  const sizes = products.diag().map((energy) => Math.sqrt(energy) || 1);
  const scaled = (matrix: Matrix): Matrix => matrix.divRowVector(sizes).divColumnVector(sizes);
  return scaled(pseudoInverse(scaled(products), 1e-10));
}

const projected = (columns: Columns, onto: Columns): Float64Array[] =>
  mixed(onto, inverseProducts(onto).mmul(productsOf(onto, columns)));

function less(a: Columns, b: Columns): Float64Array[] {
  return a.map((column, at) => column.map((value, row) => value - b[at][row]));
}

/** The upper 5% point of chi-square, by Wilson and Hilferty's cube. */
const criticalOf = (count: number): number => count * (1 - 2 / (9 * count) + 1.645 * Math.sqrt(2 / (9 * count))) ** 3;

function agreementOf(residuals: Float64Array, instruments: Columns, fitted: Columns): number {
  const spare = instruments.length - fitted.length;
  if (spare <= 0) return 1;
  const beside = less(instruments, projected(instruments, fitted));
  const largest = [...beside.keys()]
    .map((at) => ({ at, left: dot(beside[at], beside[at]) / dot(instruments[at], instruments[at]) || 0 }))
    .sort((a, b) => b.left - a.left);
  const scores = largest.slice(0, spare).map(({ at }) => rowByRow(beside[at], residuals));
  const sums = Float64Array.from(scores, (score) => sum(score));
  return waldTest({ coefficients: sums, covariance: productsOf(scores, scores) });
}

/**
 * All columns are centred. A cause that needs no instrument is among the `instruments` itself. `degrees` is the number
 * of rows, less all that has been fitted out of them.
 */
export function twoStage(response: Float64Array, causes: Columns, instruments: Columns, degrees: number): TwoStage {
  const fitted = projected(causes, instruments);
  const inverse = inverseProducts(fitted);
  const weights = mixed(fitted, inverse);
  const coefficients = Float64Array.from(weights, (own) => dot(own, response));
  const residuals = response.slice();
  for (const [at, cause] of causes.entries()) subtract(residuals, coefficients[at], cause);
  const left = Math.max(1, degrees - causes.length);
  const scores = weights.map((own) => rowByRow(own, residuals));
  const covariance = productsOf(scores, scores).mul(response.length / left);

  const unexplained = mixed(less(causes, fitted), inverse);
  const count = Math.max(1, instruments.length - causes.length + 1);
  const slopes = weights.map((own, at): InstrumentedSlope => {
    const doubts = rowByRow(own, unexplained[at]).map((value) => value / inverse.get(at, at));
    const [a, b, c] = [dot(scores[at], scores[at]), dot(scores[at], doubts), dot(doubts, doubts)];
    const isReached = Math.abs(dot(own, causes[at]) - 1) < SINGULAR;
    const weak = !(isReached && c * count * WEAK_F < 1);
    // Weak instruments were combined as their noise suggested, so each is paid for.
    const critical = (Math.max(marginOf(1, left) ** 2, weak ? criticalOf(count) : 0) * response.length) / left;
    // The steps d from the estimate for which d² <= critical × (a - 2 b d + c d²).
    const bowl = 1 - critical * c;
    if (!isReached || !(bowl > 0)) return { low: -Infinity, high: Infinity, weak };
    const [center, radius] = [(-critical * b) / bowl, Math.sqrt((critical * b) ** 2 + bowl * critical * a) / bowl];
    return { low: coefficients[at] + center - radius, high: coefficients[at] + center + radius, weak };
  });
  return { coefficients, covariance, slopes, agreement: agreementOf(residuals, instruments, fitted) };
}
