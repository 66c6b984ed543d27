// Two-stage least squares of one variable on all its possible causes at once.

import type { FeatureStore } from "@causeflow/independence";
import { crossProduct, gram, orthonormalize, Panel, withPanels } from "@causeflow/numerics";
import type { Measures } from "@causeflow/stage";
import { inverse, Matrix, solve } from "ml-matrix";
import { trendsOf } from "./columns.js";
import { clarityOf } from "./dependence.js";

const RIDGE = 1e-4;

export interface InstrumentQuestion {
  effect: number;
  /** The possible causes that have instruments, and those that stand for themselves. */
  moved: readonly { cause: number; instruments: readonly number[] }[];
  others: readonly number[];
}

/** Each column's slope, and its standard error for a noise of variance 1. */
function slopesOf(design: Matrix, effect: Matrix): { slopes: Matrix; errors: number[] } {
  const precision = inverse(design.transpose().mmul(design).add(Matrix.eye(design.columns).mul(RIDGE)));
  return { slopes: precision.mmul(design.transpose().mmul(effect)), errors: precision.diag().map(Math.sqrt) };
}

/** For each moved cause: how firmly it is moved, its slope, and how far plain least squares is from that. */
export function instrumentedSlopes(store: FeatureStore, { effect, moved, others }: InstrumentQuestion): Measures[] {
  const instruments = [...new Set([...others, ...moved.flatMap((each) => each.instruments)])];
  const root = Math.sqrt(store.dataset.rows);
  const fitted = [...moved.map(({ cause }) => cause), ...others, effect];
  const [coordinates, products] = withPanels(() => {
    const basis = Panel.of(
      instruments.flatMap((each) => store.of(each).columns.slice(0, store.of(each).categorical ? undefined : 1)),
    );
    const columns = trendsOf(store, fitted);
    const spanning = basis.slice(0, orthonormalize(basis).length);
    return [
      Matrix.from1DArray(spanning.columns, fitted.length, crossProduct(spanning, columns)),
      Matrix.from1DArray(fitted.length, fitted.length, gram(columns)),
    ];
  });
  const last = fitted.length - 1;
  const causes = [...fitted.keys()].slice(0, last);
  const { slopes, errors } = slopesOf(coordinates.subMatrixColumn(causes), coordinates.getColumnVector(last));
  const plain = solve(
    products.selection(causes, causes).add(Matrix.eye(last).mul(RIDGE)),
    products.selection(causes, [last]),
  );
  const weights = Matrix.columnVector([...slopes.to1DArray(), -1]);
  const noise = Math.sqrt(Math.max(RIDGE, weights.transpose().mmul(products).mmul(weights).get(0, 0))) / root;
  return moved.map((_, at) => {
    const [slope, error] = [slopes.get(at, 0), noise * errors[at]];
    return {
      firmness: clarityOf(root / errors[at]),
      slope: Math.asinh(3 * Math.abs(slope)),
      clarity: clarityOf(Math.abs(slope) / error),
      bias: clarityOf(Math.abs(slope - plain.get(at, 0)) / error),
    };
  });
}
