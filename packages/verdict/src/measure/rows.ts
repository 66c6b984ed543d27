// The rows that pairs are measured on, and arithmetic on single columns of them.
import { evenlySpread, type RowSet, spreadRows } from "@causeflow/core";
import { crossProduct, inverseRoots, multiplyRows, Panel, standardized } from "@causeflow/numerics";

/** More rows than this change these measures little. */
const MEASURED_ROWS = 3000;

/** The whole columns of a table share their sample. */
let latest: { of: number; picked?: Int32Array } = { of: 0 };

/** These rows, thinned evenly to `MEASURED_ROWS`. */
export function thinned(rows: RowSet): RowSet {
  if (rows.count <= MEASURED_ROWS) return rows;
  if (!rows.picked && latest.of !== rows.count)
    latest = { of: rows.count, picked: spreadRows(rows.count, MEASURED_ROWS) };
  return { count: MEASURED_ROWS, picked: rows.picked ? evenlySpread(rows.picked, MEASURED_ROWS) : latest.picked };
}

/** A column of about unit size on those rows, standardized. */
export function standardOn(column: ArrayLike<number>, { count, picked }: RowSet): Panel {
  const values = Panel.allocate(count, 1);
  values.set(0, column, picked);
  return standardized(values);
}

/** The product of two single columns, row by row. */
export function times(first: Panel, second: Panel): Panel {
  const product = Panel.allocate(first.rows, 1);
  multiplyRows(product, first, second);
  return product;
}

export function meanProduct(first: Panel, second: Panel): number {
  return crossProduct(first, second)[0] / first.rows;
}

export const skewOf = (standard: Panel): number => meanProduct(times(standard, standard), standard);

/** 1 / √(1 + x²) of a single column. */
export function dampingOf(column: Panel): Panel {
  const damping = times(column, column);
  inverseRoots(damping, damping, 1);
  return damping;
}
