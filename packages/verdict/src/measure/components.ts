// Independent components of a linear system give its arrows, loops included, once each is matched to its variable
// (Lacerda, Spirtes, Ramsey and Hoyer, 2008). They are found by FastICA (Hyvärinen, 1999).

import { MIN_ROWS } from "@causeflow/core";
import type { ModelColumns } from "@causeflow/mechanisms";
import {
  addProduct,
  copyScaled,
  crossProduct,
  gram,
  kink,
  momentsOf,
  multiplyRows,
  nearestRotation,
  Panel,
  rawShapeGain,
  standardized,
  whiteningOf,
  withPanels,
} from "@causeflow/numerics";
import type { Measures } from "@causeflow/stage";
import { Matrix } from "ml-matrix";
import { clarityOf } from "./dependence.js";
import { dampingOf, meanProduct, skewOf, standardOn, thinned, times } from "./rows.js";

const MAX_STEPS = 10;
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
function toScores(component: Panel): number {
  const lean = skewOf(component);
  const weight = (lean * Math.abs(lean)) / (TELLING_SKEW ** 2 + lean * lean) / 2;
  const damping = dampingOf(component);
  const [damped, squared] = [times(component, damping), times(damping, damping)];
  const slope = meanProduct(squared, damping) - weight * (momentsOf(damped).mean + meanProduct(squared, damped));
  multiplyRows(component, component, damped);
  copyScaled(component, component, -weight);
  addProduct(component, damped, [1]);
  return slope;
}

/** The rotation of white columns, a component in each of its own columns, from the identity on. */
function rotationOf(white: Panel): Float64Array {
  const size = white.columns;
  let rotation: Float64Array = new Float64Array(Matrix.eye(size).to1DArray());
  for (let step = 0, turn = 1; step < MAX_STEPS && turn > SETTLED; step++) {
    const next = withPanels(() => {
      const scores = mixed(white, rotation);
      const slopes = Array.from({ length: size }, (_, at) => withPanels(() => toScores(scores.slice(at, at + 1))));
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

/** `members` are continuous, and in the search's causal order, whose linear fit is the start. Null if the rows are too few. */
export function independentComponents(models: ModelColumns, members: readonly number[]): Components | null {
  const rows = thinned(models.features.completeRows.of(members));
  const size = members.length;
  if (size < 2 || rows.count < MIN_ROWS + ROWS_PER_MEMBER * size) return null;
  return withPanels(() => {
    const columns = Panel.joined(
      rows.count,
      members.map((member) => standardOn(models.responseOf(member, "own").values, rows)),
    );
    const covariance = matrixOf(gram(columns), size, rows.count).add(Matrix.eye(size).mul(RIDGE));
    const whitening = Matrix.from1DArray(size, size, whiteningOf(Float64Array.from(covariance.to1DArray()), size));
    const unmixing = whitening.mmul(Matrix.from1DArray(size, size, rotationOf(mixed(columns, whitening.to1DArray()))));
    const weights = unmixing.to2DArray();
    const own = matched(weights);

    const components = mixed(columns, unmixing.to1DArray());
    const orders = own.map((component) => rawShapeGain(components.slice(component, component + 1)) / rows.count);
    kink(components, components, -1);
    const sizes = Panel.joined(
      rows.count,
      members.map((_, at) => standardized(components.slice(at, at + 1))),
    );
    const together = matrixOf(gram(sizes), size, rows.count).sub(Matrix.eye(size)).abs().max("column");
    return {
      slopes: own.map((component, member) =>
        weights.map((row, other) => (other === member ? 0 : -row[component] / weights[member][component])),
      ),
      measures: own.map((component, member) => ({
        order: Math.asinh(10 * orders[member]),
        shared: clarityOf(Math.sqrt(rows.count) * together[component]),
      })),
    };
  });
}
