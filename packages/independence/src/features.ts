import type { Dataset, RowSet } from "@causeflow/core";
import {
  type Cache,
  CompleteRows,
  cached,
  gatherRows,
  indicatorColumns,
  pickRows,
  remembered,
  spreadOut,
  spreadRows,
  type Variable,
} from "@causeflow/core";
import {
  COARSE_SHARE,
  commonestShare,
  evened,
  gaussianEigenfunctions,
  normalScores,
  orthonormalize,
  Panel,
  standardize,
  withPanels,
} from "@causeflow/numerics";
import { LRUCache } from "lru-cache";
import { Context } from "./context.js";

/** A continuous variable's features are its normal scores and three kernel features; rougher ones count for less. */
export const FEATURE_WEIGHTS = [1, 0.8, 0.55, 0.4];
/** In units of normal scores: narrow enough that the features vary among the bulk of the rows, not in the tails. */
const FEATURE_BANDWIDTH = 0.55;
/** A pair's products grow as the square of this; rarer levels are tested as one. */
export const MAX_LEVEL_FEATURES = 12;
/** A feature whose kurtosis is above this rests on a few rows, so normal theory fails in the far tail. */
const SPIKY_KURTOSIS = 12;
const CACHE_BYTES = 96 * 2 ** 20;

/** What the kernel test sees of one variable. Columns are zero at missing cells. */
export interface Features {
  categorical: boolean;
  /** Orthonormal over the observed rows, and to the constant and the context; none for a constant. */
  columns: Float32Array[];
  observed: number;
  spiky: boolean;
}

function kurtosis(unitColumn: Float32Array): number {
  let sum = 0;
  for (let row = 0; row < unitColumn.length; row++) {
    const square = unitColumn[row] * unitColumn[row];
    sum += square * square;
  }
  return sum * unitColumn.length;
}

/** Fills the leading columns of `out`, and returns how many. */
export function writeFeatures(out: Panel, values: Float64Array, categorical: boolean): number {
  if (categorical) {
    const indicators = indicatorColumns(values, MAX_LEVEL_FEATURES);
    for (const [index, column] of indicators.entries()) out.set(index, column);
    return indicators.length;
  }
  out.set(0, standardize(normalScores(values)));
  gaussianEigenfunctions(out.slice(1, FEATURE_WEIGHTS.length), out.slice(0, 1), FEATURE_BANDWIDTH);
  return FEATURE_WEIGHTS.length;
}

interface Caches {
  features: Cache<number, Features>;
  trends: Cache<number, Float32Array>;
}

function createCaches(): Caches {
  return {
    features: new LRUCache<number, Features>({
      maxSize: CACHE_BYTES,
      sizeCalculation: ({ columns }) => columns.reduce((bytes, column) => bytes + column.byteLength, 1),
    }),
    trends: new LRUCache<number, Float32Array>({
      maxSize: CACHE_BYTES / 4,
      sizeCalculation: (trend) => 1 + trend.byteLength,
    }),
  };
}

/** Data sets that differ only in their context, as with each draw of the factors, share what owes nothing to it. */
const plainCaches = remembered<readonly Variable[], Caches>(createCaches);

/** Each variable's kernel features, made on first use and kept within a fixed budget. */
export class FeatureStore {
  readonly completeRows: CompleteRows;
  readonly context: Context;
  /** The features as they are without the context, which is how a variable acts on others. */
  readonly plain: FeatureStore;
  private readonly caches: Caches;

  constructor(
    readonly dataset: Dataset,
    /** For a sample that stands in for a table: how many rows that has for each of these. */
    readonly thinning = 1,
  ) {
    this.context = new Context(dataset);
    this.plain = this.context.isEmpty ? this : new FeatureStore({ ...dataset, context: [] });
    this.completeRows = this.context.isEmpty ? new CompleteRows(dataset) : this.plain.completeRows;
    this.caches = this.context.isEmpty ? plainCaches(dataset.variables) : createCaches();
  }

  of(variable: number): Features {
    return cached(this.caches.features, variable, () => this.make(variable));
  }

  /** A continuous variable on the scale where causes add to it, less the context's part. Standardized, and 0 at missing cells. */
  trendOf(variable: number): Float32Array {
    return cached(this.caches.trends, variable, () => {
      const rows = this.completeRows.of([variable]);
      const own = this.context.isEmpty
        ? evened(pickRows(this.dataset.variables[variable].values, rows))
        : standardize(this.context.adjust(this.plain.observedTrend(variable), rows));
      return spreadOut(new Float32Array(own), rows, this.dataset.rows);
    });
  }

  /** The same without its missing cells. */
  observedTrend(variable: number): Float64Array {
    return pickRows(new Float64Array(this.trendOf(variable)), this.completeRows.of([variable]));
  }

  /** The variable's features on the given rows, as a new panel. */
  load(variable: number, rows: RowSet): Panel {
    const { columns } = this.of(variable);
    const panel = Panel.allocate(rows.count, columns.length);
    for (let index = 0; index < columns.length; index++) panel.set(index, columns[index], rows.picked);
    return panel;
  }

  private make(variable: number): Features {
    const { kind, values } = this.dataset.variables[variable];
    const categorical = kind === "categorical";
    const rows = this.completeRows.of([variable]);
    const columns = withPanels(() => {
      const { context } = this;
      const known = [...context.trends, ...context.bends];
      const first = 1 + known.length;
      const panel = Panel.allocate(rows.count, first + (categorical ? MAX_LEVEL_FEATURES : FEATURE_WEIGHTS.length));
      panel.slice(0, 1).fill(1);
      for (const [index, column] of known.entries()) panel.set(1 + index, column, rows.picked);
      const observed = pickRows(values, rows);
      // Taking a trend out of tied values would write the context into their ranks.
      const smooth = known.length > 0 && !categorical && commonestShare(observed) <= COARSE_SHARE;
      const own = smooth ? this.observedTrend(variable) : observed;
      const end = first + writeFeatures(panel.slice(first), own, categorical);
      context.absorbLevels(panel.slice(1, end), rows);
      const kept = orthonormalize(panel.slice(0, end));
      return panel.slice(kept.filter((position) => position < first).length, kept.length).toColumns();
    });
    return {
      categorical,
      columns: columns.map((column) => spreadOut(column, rows, values.length)),
      observed: rows.count,
      spiky: columns.some((column) => kurtosis(column) > SPIKY_KURTOSIS),
    };
  }
}

/** Level means use up a row each, and need this many in a sample. */
const ROWS_PER_MEAN = 5;

/** An even sample in which every column has about so many rows, or else the store's own data set. */
export function sampleOf({ dataset, completeRows }: FeatureStore, rows: number): Dataset {
  const fewest = dataset.variables.reduce((least, _, at) => Math.min(least, completeRows.of([at]).count), dataset.rows);
  const share = (rows + ROWS_PER_MEAN * (dataset.spentDegrees ?? 0)) / fewest;
  return share < 1 ? gatherRows(dataset, spreadRows(dataset.rows, Math.ceil(share * dataset.rows))) : dataset;
}
