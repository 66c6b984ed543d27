import { cached } from "@causeflow/core";
import { crossProduct, gram, kernels, multiplyRows, Panel } from "@causeflow/numerics";
import { FEATURE_WEIGHTS, type Features } from "./features.js";
import { combinePValues, squaredNormTail, type Traces, tracesOf } from "./null-distribution.js";
import type { TestResult } from "./types.js";

/** How many features one side of a test has, and of what kind. */
export interface Side {
  categorical: boolean;
  features: number;
}

export const sideOf = ({ categorical, columns }: Features): Side => ({ categorical, features: columns.length });

interface Entry {
  /** Row-major position in the cross-covariance. */
  at: number;
  weight: number;
}

export interface Layout {
  parts: Entry[][];
  /** The number of y's features. */
  width: number;
}

/**
 * The cross-covariance in two parts: the monotone trend (or the differences between levels), and all the rest. Each is
 * tested alone, so that the commonest kind of dependence is not diluted by the many rarer ones.
 */
export function layoutOf(x: Side, y: Side): Layout {
  const shape = 1024 * (2 * x.features + Number(x.categorical)) + 2 * y.features + Number(y.categorical);
  return cached(layouts, shape, () => layOut(x, y));
}

const layouts = new Map<number, Layout>();

function layOut(x: Side, y: Side): Layout {
  const weightOf = (side: Side, index: number): number => (side.categorical ? 1 : FEATURE_WEIGHTS[index]);
  const trend: Entry[] = [];
  const rest: Entry[] = [];
  for (let i = 0; i < x.features; i++) {
    for (let j = 0; j < y.features; j++) {
      const leading = (x.categorical || i === 0) && (y.categorical || j === 0);
      (leading ? trend : rest).push({ at: i * y.features + j, weight: weightOf(x, i) * weightOf(y, j) });
    }
  }
  return { parts: rest.length > 0 ? [trend, rest] : [trend], width: y.features };
}

/** The largest multiple correlation of one feature with the other side's, less what chance gives. */
function strengthOf(correlations: ArrayLike<number>, width: number, rows: number): number {
  const height = correlations.length / width;
  let largest = correlations[0] ** 2;
  for (let line = 0; line < height + width; line++) {
    const first = line < height ? line * width : line - height;
    const step = line < height ? 1 : width;
    const count = line < height ? width : height;
    let explained = -count / rows;
    for (let k = 0; k < count; k++) explained += correlations[first + k * step] ** 2;
    largest = Math.max(largest, explained);
  }
  return Math.sqrt(Math.min(1, largest));
}

export function weightedEnergy(correlations: ArrayLike<number>, part: Entry[]): number {
  let sum = 0;
  for (const { at, weight } of part) sum += (weight * correlations[at]) ** 2;
  return sum;
}

function pValueOf(correlations: ArrayLike<number>, { parts }: Layout, traces: Traces[]): number {
  const trend = squaredNormTail(weightedEnergy(correlations, parts[0]), traces[0]);
  if (parts.length === 1) return trend;
  return combinePValues(trend, squaredNormTail(weightedEnergy(correlations, parts[1]), traces[1]));
}

/** Tests a cross-covariance of orthonormal features, given each part's null traces. */
export function judge(correlations: ArrayLike<number>, layout: Layout, traces: Traces[], rows: number): TestResult {
  return {
    statistic: rows * layout.parts.reduce((sum, part) => sum + weightedEnergy(correlations, part), 0),
    pValue: pValueOf(correlations, layout, traces),
    strength: strengthOf(correlations, layout.width, rows),
    rows,
  };
}

/** The null of unconditional independence, under which the entries are uncorrelated with variance 1 / (rows - 1). */
export function exchangeableTraces({ parts }: Layout, rows: number): Traces[] {
  return parts.map((part) => {
    const traces: Traces = [0, 0, 0];
    for (const { weight } of part) {
      const variance = (weight * weight) / (rows - 1);
      traces[0] += variance;
      traces[1] += variance * variance;
      traces[2] += variance * variance * variance;
    }
    return traces;
  });
}

/**
 * Tests orthonormal residual features. The null comes from the covariance of their row-wise products, so it holds when
 * the noise's scale varies with the given variables. `inflation` undoes each row's shrinkage by its leverage.
 */
export function testResiduals(x: Panel, y: Panel, layout: Layout, inflation: Panel): TestResult {
  const correlations = crossProduct(x, y);
  const size = correlations.length;
  const inflated = Panel.allocate(y.rows, y.columns);
  multiplyRows(inflated, y, inflation);
  const products = Panel.allocate(x.rows, size);
  for (let i = 0; i < x.columns; i++) {
    multiplyRows(products.slice(i * y.columns, (i + 1) * y.columns), inflated, x.slice(i, i + 1));
  }
  const moments = gram(products);
  const traces = layout.parts.map((part) => {
    const covariance = kernels().float64(part.length ** 2);
    for (let i = 0; i < part.length; i++) {
      const a = part[i];
      for (let j = 0; j <= i; j++) {
        const b = part[j];
        const centred = moments[a.at * size + b.at] - (correlations[a.at] * correlations[b.at]) / x.rows;
        covariance[i * part.length + j] = covariance[j * part.length + i] = a.weight * b.weight * centred;
      }
    }
    return tracesOf(covariance, part.length);
  });
  return judge(correlations, layout, traces, x.rows);
}
