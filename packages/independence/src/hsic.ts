// The Hilbert-Schmidt independence criterion (Gretton et al., 2005 and 2008), with the kernel exp(-d² / m),
// where m is the median squared distance between unequal values.
import { addProduct, crossProduct, gammaTail, gaussianFactor, gram, Panel, withPanels } from "@causeflow/numerics";
import { inBandwidths } from "./hsic-bandwidth.js";

export interface Hsic {
  /** The biased estimate, trace(KHLH) / rows². */
  statistic: number;
  /** From 0 to 1: the statistic over the root of each column's statistic with itself. */
  normalized: number;
  /** From a gamma law with the mean and variance that the statistic has under independence. */
  pValue: number;
}

/** The trace and the squared Frobenius norm of a centered kernel matrix. */
export interface KernelSize {
  trace: number;
  squaredNorm: number;
}

/** Ordinary columns need 8 to 20; the rest is for far outliers, which take one each. */
const MAX_RANK = 64;
/** The mean error left on the kernel's diagonal, near what single precision allows. */
const TOLERANCE = 1e-5;

/** `product` is trace(KHLH). A constant column depends on nothing. */
export function summarizeHsic(product: number, x: KernelSize, y: KernelSize, rows: number): Hsic {
  const norms = x.squaredNorm * y.squaredNorm;
  if (!(norms > 0)) return { statistic: 0, normalized: 0, pValue: 1 };
  const nullMean = (x.trace * y.trace) / (rows - 1);
  const nullVariance = (2 * norms) / (rows - 1) ** 2;
  return {
    statistic: product / rows ** 2,
    normalized: Math.min(1, product / Math.sqrt(norms)),
    pValue: gammaTail(nullMean ** 2 / nullVariance, (product * nullMean) / nullVariance),
  };
}

function sumOfSquares(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value * value, 0);
}

function centeredFactor(values: ArrayLike<number>): Panel {
  const space = Panel.allocate(values.length, Math.min(MAX_RANK, values.length));
  const factor = gaussianFactor(space, Panel.of([inBandwidths(values)]), 1, TOLERANCE);
  const ones = Panel.filled(factor.rows, 1, 1);
  addProduct(factor, ones, crossProduct(ones, factor), -1 / factor.rows);
  return factor;
}

function kernelSize(factor: Panel): KernelSize {
  const products = gram(factor);
  let trace = 0;
  for (let index = 0; index < factor.columns; index++) trace += products[index * (factor.columns + 1)];
  return { trace, squaredNorm: sumOfSquares(products) };
}

/** HSIC of two finite columns, in time linear in the rows, from pivoted-Cholesky factors of their kernels. */
export function hsic(x: ArrayLike<number>, y: ArrayLike<number>): Hsic {
  return withPanels(() => {
    const [left, right] = [centeredFactor(x), centeredFactor(y)];
    return summarizeHsic(sumOfSquares(crossProduct(left, right)), kernelSize(left), kernelSize(right), x.length);
  });
}
