/// <reference path="./jstat.d.ts" />
import jStat from "jstat";

const TINY = 1e-300;

/** P(G > x) for a gamma variable of unit scale, accurate far into the tail, where 1 - cdf would be 0. */
export function gammaTail(shape: number, x: number): number {
  if (x <= 0) return 1;
  if (x === Number.POSITIVE_INFINITY) return 0;
  if (x < shape + 1) return Math.max(0, 1 - jStat.lowRegGamma(shape, x));
  // Legendre's continued fraction, by Lentz's method.
  let denominator = x + 1 - shape;
  let upper = 1 / TINY;
  let lower = 1 / denominator;
  let fraction = lower;
  for (let term = 1; term < 10_000; term++) {
    const numerator = term * (shape - term);
    denominator += 2;
    lower = 1 / (denominator + numerator * lower || TINY);
    upper = denominator + numerator / upper || TINY;
    fraction *= lower * upper;
    if (Math.abs(lower * upper - 1) < 1e-13) break;
  }
  return Math.exp(shape * Math.log(x) - x - jStat.gammaln(shape)) * fraction;
}

export function chiSquareTail(statistic: number, degrees: number): number {
  return gammaTail(degrees / 2, statistic / 2);
}

export function normalQuantile(probability: number): number {
  return jStat.normal.inv(probability, 0, 1);
}

export function logGamma(x: number): number {
  return jStat.gammaln(x);
}
