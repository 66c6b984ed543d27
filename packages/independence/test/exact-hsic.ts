import { mean } from "@causeflow/numerics";
import { type Hsic, summarizeHsic } from "../src/hsic.js";
import { inBandwidths } from "../src/hsic-bandwidth.js";

/** The entries of HKH, computed on demand so that memory stays linear in the rows. */
function centeredKernel(values: ArrayLike<number>): (i: number, j: number) => number {
  const points = inBandwidths(values);
  const rowMeans = points.map((a) => mean(points.map((b) => Math.exp(-((a - b) ** 2)))));
  const grandMean = mean(rowMeans);
  return (i, j) => Math.exp(-((points[i] - points[j]) ** 2)) - rowMeans[i] - rowMeans[j] + grandMean;
}

/** HSIC from the whole kernel matrices, in time quadratic in the rows: the reference for `hsic`. */
export function exactHsic(x: ArrayLike<number>, y: ArrayLike<number>): Hsic {
  const [kernelX, kernelY] = [centeredKernel(x), centeredKernel(y)];
  const sizeX = { trace: 0, squaredNorm: 0 };
  const sizeY = { trace: 0, squaredNorm: 0 };
  let product = 0;
  for (let i = 0; i < x.length; i++) {
    sizeX.trace += kernelX(i, i);
    sizeY.trace += kernelY(i, i);
    for (let j = 0; j < x.length; j++) {
      const [k, l] = [kernelX(i, j), kernelY(i, j)];
      product += k * l;
      sizeX.squaredNorm += k * k;
      sizeY.squaredNorm += l * l;
    }
  }
  return summarizeHsic(product, sizeX, sizeY, x.length);
}
