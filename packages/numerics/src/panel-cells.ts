// Functions of a panel's cells, one by one.
import { kernels } from "./kernels.js";
import type { Panel } from "./panel.js";

/** out = exp(factor × source), for single columns. */
export function exponentiate(out: Panel, source: Panel, factor: number): void {
  kernels().exports.exponentiate(out.address, source.address, factor, source.rows, source.stride);
}

/** out = max(source, slope × source): the positive part for a slope of 0, and the size for one of -1. */
export function kink(out: Panel, source: Panel, slope: number): void {
  kernels().exports.kink(out.address, source.address, slope, source.columns * source.stride);
}

/** out = source / max(least, divisors), for single columns and a positive `least`. */
export function divideRows(out: Panel, source: Panel, divisors: Panel, least: number): void {
  kernels().exports.divideRows(out.address, source.address, divisors.address, least, source.stride);
}

/** out = √|source|. */
export function squareRoots(out: Panel, source: Panel): void {
  kernels().exports.squareRoots(out.address, source.address, source.columns * source.stride);
}

/** out = 1 / √max(least, 1 + slope × source), for single columns. */
export function inverseRoots(out: Panel, source: Panel, slope: number, least = 1): void {
  kernels().exports.inverseRoots(out.address, source.address, slope, least, source.rows, source.stride);
}
