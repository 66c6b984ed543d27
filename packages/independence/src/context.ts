import { cached, type Dataset, pickRows, type RowSet } from "@causeflow/core";
import {
  centreWithin,
  evened,
  gaussianEigenfunctions,
  multiplyRows,
  normalScores,
  orthonormalize,
  Panel,
  projectOff,
  splineBasis,
  standardize,
  withPanels,
} from "@causeflow/numerics";

/** A known covariate may act through a curve of this many columns; a hidden factor acts along a line. */
const COVARIATE_COLUMNS = 4;
/** Kernel features of all members together, and the fewest for each. */
const BEND_BUDGET = 8;
const LEAST_BENDS = 2;
const BEND_BANDWIDTH = 0.8;
/** Products of members grow as their square, so only this many lead. */
const MAX_INTERACTING = 4;
/** Bends may use up one degree of freedom in this many rows. */
const ROWS_PER_BEND = 15;

function bendsOf(trends: readonly Float64Array[], rows: number): Float32Array[] {
  if (trends.length === 0) return [];
  return withPanels(() => {
    const scores = Panel.of(trends.map((trend) => standardize(normalScores(trend))));
    const each = Math.max(LEAST_BENDS, Math.floor(BEND_BUDGET / trends.length));
    const bends = trends.flatMap((_, member) => {
      const partners = member < MAX_INTERACTING ? member : 0;
      const own = Panel.allocate(rows, each + partners);
      gaussianEigenfunctions(own.slice(0, each), scores.slice(member, member + 1), BEND_BANDWIDTH);
      multiplyRows(own.slice(each), scores.slice(0, partners), scores.slice(member, member + 1));
      return own.toColumns();
    });
    return bends.slice(0, Math.floor(rows / ROWS_PER_BEND));
  });
}

/** The covariates and hidden factors that every test and fit is given. They have no missing cells. */
export class Context {
  /** The standardized columns whose sum shifts each variable. */
  readonly trends: Float32Array[];
  /** Further functions of the members, through which they reach a variable's rougher features. */
  readonly bends: Float32Array[];
  private readonly groupings: Float64Array[];
  private readonly onRows = new WeakMap<object, Float64Array[]>();
  readonly isEmpty: boolean;

  constructor(private readonly dataset: Dataset) {
    const { context = [], rows } = dataset;
    const continuous = context.filter(({ kind }) => kind === "continuous");
    const values = continuous.map((member) => evened(member.values));
    this.trends = continuous.flatMap(({ role }, at) =>
      role === "factor" ? [new Float32Array(values[at])] : splineBasis(values[at], COVARIATE_COLUMNS),
    );
    this.bends = bendsOf(values, rows);
    this.groupings = context.filter(({ kind }) => kind === "categorical").map((member) => member.values);
    this.isEmpty = context.length === 0;
  }

  /** What the trends leave of a column that is given on these rows. */
  adjust(values: Float64Array, rows: RowSet): Float64Array {
    if (this.trends.length === 0) return values;
    return withPanels(() => {
      const basis = Panel.filled(rows.count, 1 + this.trends.length, 1);
      for (const [at, trend] of this.trends.entries()) basis.set(1 + at, trend, rows.picked);
      const column = Panel.of([values]);
      projectOff(column, basis.slice(0, orthonormalize(basis).length));
      return column.doubles(0);
    });
  }

  /** Takes each level's mean out of a panel's columns, which costs the same however many the levels are. */
  absorbLevels(panel: Panel, rows: RowSet): void {
    if (this.groupings.length === 0) return;
    const groupings = cached(this.onRows, rows.picked ?? this, () =>
      this.groupings.map((codes) => pickRows(codes, rows)),
    );
    centreWithin(panel, groupings);
  }

  /** The share of each row's freedom that means fitted beforehand have used up. */
  get spentShare(): number {
    return (this.dataset.spentDegrees ?? 0) / this.dataset.rows;
  }
}
