// Independent components of a linear system give its arrows, loops included, once each is matched to its variable
// (Lacerda, Spirtes, Ramsey and Hoyer, 2008). They are found by FastICA (Hyvärinen, 1999).

import { MIN_ROWS } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import {
  addProduct,
  crossProduct,
  gram,
  nearestRotation,
  Panel,
  rawShapeGain,
  standardize,
  withPanels,
} from "@causeflow/numerics";
import type { Measures } from "@causeflow/stage";
import { CholeskyDecomposition, inverse, Matrix } from "ml-matrix";
import { clarityOf, sampledRows, standardOn } from "./dependence.js";

const MAX_STEPS = 20;
/** The steps end once no component turns by more than about the root of this. */
const SETTLED = 2e-4;
const ROWS_PER_MEMBER = 8;
const RIDGE = 1e-4;
/** A skewed component is found better by its square than by its tails, from about this skewness on. */
const TELLING_SKEW = 0.5;

export interface Components {
  /** For each member, the standardized slope of every member in its equation. */
  slopes: number[][];
  /** For each member, how far its component is from normal, and how much its size goes with the others'. */
  measures: Measures[];
}

function mixed(columns: Panel, weights: ArrayLike<number>): Panel {
  const out = Panel.filled(columns.rows, columns.columns, 0);
  addProduct(out, columns, weights);
  return out;
}

function matrixOf(products: Float64Array, size: number, rows: number): Matrix {
  return Matrix.from1DArray(size, size, products).div(rows);
}

/** Writes each component's score over it, and returns the mean derivative of that score. */
function toScores(component: Float32Array): number {
  let skew = 0;
  for (let row = 0; row < component.length; row++) skew += component[row] * component[row] * component[row];
  const lean = skew / component.length;
  const weight = (lean * Math.abs(lean)) / (TELLING_SKEW ** 2 + lean * lean) / 2;
  let slope = 0;
  for (let row = 0; row < component.length; row++) {
    const value = component[row];
    const shrink = 1 / Math.sqrt(1 + value * value);
    component[row] = (value - weight * value * value) * shrink;
    slope += (1 - weight * value * (2 + value * value)) * shrink * shrink * shrink;
  }
  return slope / component.length;
}

/** The rotation of white columns, a component in each of its own columns, from the identity on. */
function rotationOf(white: Panel): Float64Array {
  const size = white.columns;
  let rotation: Float64Array = new Float64Array(Matrix.eye(size).to1DArray());
  for (let step = 0, turn = 1; step < MAX_STEPS && turn > SETTLED; step++) {
    const next = withPanels(() => {
      const scores = mixed(white, rotation);
      const slopes = Array.from({ length: size }, (_, at) => toScores(scores.column(at)));
      const pulled = crossProduct(white, scores);
      for (let at = 0; at < pulled.length; at++)
        pulled[at] = pulled[at] / white.rows - rotation[at] * slopes[at % size];
      return nearestRotation(pulled, size);
    });
    const kept = new Float64Array(size);
    for (let at = 0; at < next.length; at++) kept[at % size] += next[at] * rotation[at];
    turn = 1 - Math.min(...kept.map(Math.abs));
    rotation = next;
  }
  return rotation;
}

/** Each member's component, so that the product of their weights is large: that choice has the weakest loops. */
function matched(weights: number[][]): number[] {
  const own = [...weights.keys()];
  const worth = weights.map((row) => row.map((weight) => Math.log(1e-9 + Math.abs(weight))));
  const gainOf = (member: number, from: number): number => worth[member][own[from]] - worth[member][own[member]];
  for (let improved = true; improved; ) {
    improved = false;
    for (let a = 0; a < own.length; a++) {
      for (let b = a + 1; b < own.length; b++) {
        // The three pass their components round; where `c` is `b`, two swap theirs.
        for (let c = 0; c < own.length; c++) {
          if (c === a || !(gainOf(a, b) + gainOf(b, c) + gainOf(c, a) > 1e-9)) continue;
          [own[a], own[b], own[c]] = [own[b], own[c], own[a]];
          improved = true;
        }
      }
    }
  }
  return own;
}

function standardSizes(column: Float32Array): Float64Array {
  for (let row = 0; row < column.length; row++) column[row] = Math.abs(column[row]);
  return standardize(column);
}

/** `members` are continuous, and in the search's causal order, whose linear fit is the start. Null if the rows are too few. */
export function independentComponents(models: ModelColumns, members: readonly number[]): Components | null {
  const rows = sampledRows(members.map((member) => models.features.dataset.variables[member].values));
  const size = members.length;
  if (size < 2 || rows.length < MIN_ROWS + ROWS_PER_MEMBER * size) return null;
  return withPanels(() => {
    const columns = Panel.of(members.map((member) => standardOn(models.responseOf(member, "own").values, rows)));
    const covariance = matrixOf(gram(columns), size, rows.length).add(Matrix.eye(size).mul(RIDGE));
    const whitening = inverse(new CholeskyDecomposition(covariance).lowerTriangularMatrix).transpose();
    const unmixing = whitening.mmul(Matrix.from1DArray(size, size, rotationOf(mixed(columns, whitening.to1DArray()))));
    const weights = unmixing.to2DArray();
    const own = matched(weights);

    const components = mixed(columns, unmixing.to1DArray());
    const orders = own.map((component) => rawShapeGain(components.slice(component, component + 1)) / rows.length);
    const sizes = Panel.of(components.toColumns().map(standardSizes));
    const together = matrixOf(gram(sizes), size, rows.length).sub(Matrix.eye(size)).abs().max("column");
    return {
      slopes: own.map((component, member) =>
        weights.map((row, other) => (other === member ? 0 : -row[component] / weights[member][component])),
      ),
      measures: own.map((component, member) => ({
        order: Math.asinh(10 * orders[member]),
        shared: clarityOf(Math.sqrt(rows.length) * together[component]),
      })),
    };
  });
}
