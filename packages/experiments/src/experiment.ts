import { type Dataset, indicatorColumns, MIN_ROWS, present, type Variable } from "@causeflow/core";
import {
  evened,
  isEvenedByLogs,
  logged,
  splineBasis,
  standardize,
  subtractLevelMeans,
  withPanels,
} from "@causeflow/numerics";
import { amongMissing, type Column, Fit, onObserved } from "@causeflow/regression";
import { LRUCache } from "lru-cache";
import type { Plan } from "./plan.js";

/** A cause acts through a line and three bends, or through this many of its commonest levels. */
const SPLINE_COLUMNS = 4;
const MAX_INDICATORS = 12;
/** Levels of this many rows lose a good part of them to their own means. */
const SMALL_LEVEL = 5;
const CACHE_BYTES = 96 * 2 ** 20;

/** A data set with its shifts still in it, and what is known of the conditions. Every row has one. */
export interface Experiment extends Dataset {
  readonly codes: Float64Array;
  /** For each level. */
  readonly isControl: readonly boolean[];
  /** For each variable, the levels that are said to act on it. */
  readonly namedIn: readonly (readonly number[])[];
  /** True where the levels are so small that taking out their means would leave too few rows. */
  readonly isThin: boolean;
}

export function experimentOf(dataset: Dataset, codes: Float64Array, plans: readonly Plan[]): Experiment {
  const { rows, variables, context } = dataset;
  const namedIn = new Map(variables.map(({ name }): [string, number[]] => [name, []]));
  for (const [level, { named }] of plans.entries()) for (const name of named) namedIn.get(name)?.push(level);
  const isControl = plans.map(({ control }) => control);
  const levels = new Set(codes).size;
  const isThin = rows <= SMALL_LEVEL * levels && rows - levels < Math.max(3 * MIN_ROWS, 2 * variables.length);
  return { rows, variables, context, codes, isControl, namedIn: [...namedIn.values()], isThin };
}

/** The groups of rows within which links, slopes and batches are looked for. */
export const strataOf = ({ isThin, rows, codes }: Experiment): Float64Array =>
  isThin ? new Float64Array(rows) : codes;

/** An amount is noisier where it is larger, which logarithms or roots undo. They barely bend a column far from zero. */
function stabilized(values: Float64Array): Float64Array {
  if (isEvenedByLogs(values)) return logged(values);
  return values.every((value) => value >= 0) ? values.map(Math.sqrt) : values;
}

/** Applies `change` to the observed cells, and puts each column that it makes back in their rows. */
function columnsFrom(values: Float64Array, change: (observed: Float64Array) => ArrayLike<number>[]): Float64Array[] {
  return change(present(values)).map((column) => amongMissing(values, column));
}

/** Each variable as standardized columns, made on first use and kept within a fixed budget. */
export class ExperimentColumns {
  /** The continuous covariates' columns, and the hidden factors'. */
  readonly covariates: Float64Array[];
  readonly factors: Float64Array[];
  private readonly strata: Float64Array;
  private readonly batches: Float64Array[];
  private readonly bases = new LRUCache<number, Float64Array[]>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (columns) => columns.reduce((bytes, column) => bytes + column.byteLength, 1),
    memoMethod: (variable) => this.make(this.experiment.variables[variable]),
  });
  private readonly plain = new LRUCache<number, Float64Array>({
    maxSize: CACHE_BYTES / 2,
    sizeCalculation: (column) => column.byteLength + 1,
    memoMethod: (variable) => this.adjust(this.experiment.variables[variable]),
  });

  constructor(readonly experiment: Experiment) {
    const { context = [] } = experiment;
    this.strata = strataOf(experiment);
    this.batches = context.filter(({ kind }) => kind === "categorical").map(({ values }) => values);
    const continuous = context.filter(({ kind }) => kind === "continuous");
    this.covariates = continuous.filter(({ role }) => role === "context").flatMap((member) => this.make(member));
    this.factors = continuous.filter(({ role }) => role === "factor").map(({ values }) => standardize(values));
  }

  /** Indicators, or splines of which the first is the variable itself. */
  of(variable: number): Float64Array[] {
    return this.bases.memo(variable);
  }

  /** A continuous variable with its far values left as they are, less what the batches and the covariates add. */
  adjusted(variable: number): Float64Array {
    return this.plain.memo(variable);
  }

  private adjust({ values, counted }: Variable): Float64Array {
    const scaled = onObserved(values, (own) => standardize(counted ? own : stabilized(own)));
    const column = this.unbatched(scaled);
    for (const [at, slope] of this.slopes(column, this.covariates).entries()) {
      for (let row = 0; row < column.length; row++) column[row] -= slope * this.covariates[at][row];
    }
    return column;
  }

  /** By least squares within the strata, on the rows that have the response. A missing input counts as usual. */
  slopes(response: Float64Array, inputs: readonly Column[]): number[] {
    if (inputs.length === 0) return [];
    const [target, ...columns] = [response, ...inputs].map((column) => new Float64Array(column));
    for (const column of [target, ...columns]) subtractLevelMeans(column, [this.strata]);
    return withPanels(() => Fit.of(target).coefficients([{ columns }]));
  }

  /** Takes out what the batches add, as seen within conditions, and leaves what the conditions add. */
  private unbatched(column: Float64Array): Float64Array {
    const left = column.slice();
    subtractLevelMeans(left, [this.strata, ...this.batches], 1);
    return left;
  }

  private make({ kind, values }: Variable): Float64Array[] {
    const scaled = columnsFrom(values, (observed) =>
      kind === "categorical" ? indicatorColumns(observed, MAX_INDICATORS).map(standardize) : [evened(observed)],
    ).map((column) => this.unbatched(column));
    return kind === "categorical" ? scaled : columnsFrom(scaled[0], (own) => splineBasis(own, SPLINE_COLUMNS));
  }
}
