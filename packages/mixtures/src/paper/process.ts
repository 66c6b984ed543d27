// The poster's equations 2 and 3: a Gaussian process over (cause, theta), and the log of their HSIC.
import { sum } from "@causeflow/core";
import { invertInPlace } from "@causeflow/numerics";

/** The logs of the kernel's amplitude, of its rates along the cause and along theta, and of the noise's precision. */
export const KERNEL_SIZE = 4;

/** The poster's lambda, at its authors' value. */
const HSIC_WEIGHT = 1;
/** The least noise variance, as in the authors' code. */
const JITTER = 0.01;

export interface ProcessFit {
  /** The negative log likelihood, without its constant, plus the HSIC penalty. */
  value: number;
  thetaGradient: Float64Array;
  kernelGradient: Float64Array;
  /** The posterior mean of the effect. */
  predict(x: number, theta: number): number;
}

/** The lower triangle of exp(-rate * distance^2). */
function gaussianGram(values: Float64Array, rate: number): Float64Array {
  const size = values.length;
  const gram = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) gram[size * i + j] = Math.exp(-rate * (values[i] - values[j]) ** 2);
  }
  return gram;
}

function multiply(symmetric: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  const product = vector.map((value, i) => symmetric[size * i + i] * value);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      product[i] += symmetric[size * i + j] * vector[j];
      product[j] += symmetric[size * i + j] * vector[i];
    }
  }
  return product;
}

/** H K H, where H removes means. */
function center(gram: Float64Array, size: number): Float64Array {
  const means = multiply(gram, new Float64Array(size).fill(1 / size));
  const grand = sum(means) / size;
  const centered = new Float64Array(gram.length);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) centered[size * i + j] = gram[size * i + j] - means[i] - means[j] + grand;
  }
  return centered;
}

function traceOfProduct(a: Float64Array, b: Float64Array, size: number): number {
  let trace = 0;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) trace += (j < i ? 2 : 1) * a[size * i + j] * b[size * i + j];
  }
  return trace;
}

export function fitProcess(x: Float64Array, y: Float64Array, theta: Float64Array, kernel: Float64Array): ProcessFit {
  const size = x.length;
  const [amplitude, xRate, thetaRate, precision] = kernel.map(Math.exp);
  const [xGram, thetaGram] = [gaussianGram(x, xRate), gaussianGram(theta, thetaRate)];
  const inverse = new Float64Array(size * size);
  for (let at = 0; at < inverse.length; at++) inverse[at] = amplitude * xGram[at] * thetaGram[at];
  for (let i = 0; i < size; i++) inverse[size * i + i] += 1 / precision + JITTER;
  const logDeterminant = invertInPlace(inverse, size);
  const dual = multiply(inverse, y);
  const [xCentered, thetaCentered] = [center(xGram, size), center(thetaGram, size)];
  const hsic = traceOfProduct(xCentered, thetaGram, size);

  const thetaGradient = new Float64Array(size);
  const kernelGradient = Float64Array.of(HSIC_WEIGHT, 0, 0, 0);
  for (let i = 0; i < size; i++) {
    const diagonal = (inverse[size * i + i] - dual[i] ** 2) / 2;
    kernelGradient[0] += diagonal * amplitude;
    kernelGradient[3] -= diagonal / precision;
    for (let j = 0, at = size * i; j < i; j++, at++) {
      // The derivatives in the log of one entry of each Gram matrix, its mirror image included.
      const likelihood = (inverse[at] - dual[i] * dual[j]) * amplitude * xGram[at] * thetaGram[at];
      const alongX = likelihood + (2 * HSIC_WEIGHT * thetaCentered[at] * xGram[at]) / hsic;
      const alongTheta = likelihood + (2 * HSIC_WEIGHT * xCentered[at] * thetaGram[at]) / hsic;
      const gap = theta[i] - theta[j];
      kernelGradient[0] += likelihood;
      kernelGradient[1] -= alongX * xRate * (x[i] - x[j]) ** 2;
      kernelGradient[2] -= alongTheta * thetaRate * gap ** 2;
      thetaGradient[i] -= 2 * alongTheta * thetaRate * gap;
      thetaGradient[j] += 2 * alongTheta * thetaRate * gap;
    }
  }
  const misfit = dual.reduce((sum, value, row) => sum + value * y[row], 0);
  return {
    // A failed factorization gives NaN, and an HSIC lost in rounding must not pass for a perfect fit.
    value: hsic > 1e-9 ? (logDeterminant + misfit) / 2 + HSIC_WEIGHT * Math.log(amplitude * hsic) : Number.NaN,
    thetaGradient,
    kernelGradient,
    predict: (cause, level) =>
      dual.reduce(
        (sum, weight, row) =>
          sum + weight * amplitude * Math.exp(-xRate * (cause - x[row]) ** 2 - thetaRate * (level - theta[row]) ** 2),
        0,
      ),
  };
}
