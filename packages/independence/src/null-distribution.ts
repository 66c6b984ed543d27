import { chiSquareTail } from "@causeflow/numerics";

/** The first three power sums of the eigenvalues of a covariance matrix. */
export type Traces = [first: number, second: number, third: number];

export function tracesOf(covariance: ArrayLike<number>, size: number): Traces {
  let first = 0;
  let second = 0;
  let third = 0;
  for (let i = 0; i < size; i++) {
    first += covariance[i * size + i];
    for (let j = 0; j <= i; j++) {
      let square = 0;
      for (let k = 0; k < size; k++) square += covariance[i * size + k] * covariance[j * size + k];
      if (i === j) second += square;
      third += (i === j ? 1 : 2) * square * covariance[i * size + j];
    }
  }
  return [first, second, third];
}

/** P(|v|² > statistic) for a centred normal vector v, by the shifted chi-square with its first three moments. */
export function squaredNormTail(statistic: number, [first, second, third]: Traces): number {
  if (!(third > 0)) return 1;
  const degrees = second * (second / third) ** 2;
  return chiSquareTail(degrees + ((statistic - first) * second) / third, degrees);
}

/** Simes's combination of two p-values, which holds under positive dependence. */
export function combinePValues(first: number, second: number): number {
  return Math.min(2 * Math.min(first, second), Math.max(first, second));
}
