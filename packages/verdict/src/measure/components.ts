// Independent components of a linear system give its arrows, loops included, once each is matched to its variable
// (Lacerda, Spirtes, Ramsey and Hoyer, 2008). They are found by FastICA (Hyvärinen, 1999).

import { MIN_ROWS } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import { addProduct, crossProduct, gram, Panel, rawShapeGain, standardize, withPanels } from "@causeflow/numerics";
import type { Measures } from "@causeflow/stage";
import { CholeskyDecomposition, inverse, Matrix, SingularValueDecomposition } from "ml-matrix";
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

function mixed(columns: Panel, weights: Matrix): Panel {
  const out = Panel.filled(columns.rows, weights.columns, 0);
  addProduct(out, columns, weights.to1DArray());
  return out;
}

function matrixOf(products: Float64Array, size: number, rows: number): Matrix {
  return Matrix.from1DArray(size, size, products).div(rows);
}

/** Writes each component's score over it, and returns the mean derivative of that score. */
function toScores(component: Float32Array): number {
  let skew = 0;
  for (const value of component) skew += value * value * value;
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
function rotationOf(white: Panel): Matrix {
  let rotation = Matrix.eye(white.columns);
  for (let step = 0, turn = 1; step < MAX_STEPS && turn > SETTLED; step++) {
    const pulled = withPanels(() => {
      const scores = mixed(white, rotation);
      const slopes = Array.from({ length: white.columns }, (_, at) => toScores(scores.column(at)));
      return matrixOf(crossProduct(white, scores), white.columns, white.rows).sub(
        rotation.clone().mulRowVector(slopes),
      );
    });
    const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(pulled);
    const next = leftSingularVectors.mmul(rightSingularVectors.transpose());
    turn = 1 - Math.min(...next.clone().mul(rotation).sum("column").map(Math.abs));
    rotation = next;
  }
  return rotation;
}

/** Each member's component, so that the product of their weights is large: that choice has the weakest loops. */
function matched(weights: number[][]): number[] {
  const own = [...weights.keys()];
  const worth = (member: number, component: number): number => Math.log(1e-9 + Math.abs(weights[member][component]));
  for (let improved = true; improved; ) {
    improved = false;
    for (const a of own.keys()) {
      for (const b of own.keys()) {
        for (let c = 0; c < own.length && a < b; c++) {
          if (c === a) continue;
          const ring = c === b ? [a, b] : [a, b, c];
          const passed = ring.map((_, at) => own[ring[(at + 1) % ring.length]]);
          const gain = ring.reduce(
            (sum, member, at) => sum + worth(member, passed[at]) - worth(member, own[member]),
            0,
          );
          if (!(gain > 1e-9)) continue;
          for (const [at, member] of ring.entries()) own[member] = passed[at];
          improved = true;
        }
      }
    }
  }
  return own;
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
    const unmixing = whitening.mmul(rotationOf(mixed(columns, whitening)));
    const weights = unmixing.to2DArray();
    const own = matched(weights);

    const components = mixed(columns, unmixing);
    const orders = own.map((component) => rawShapeGain(components.slice(component, component + 1)) / rows.length);
    const sizes = Panel.of(components.toColumns().map((column) => standardize(column.map(Math.abs))));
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
