import type { RowSet } from "@causeflow/core";
import {
  type Cache,
  cached,
  gatherRows,
  hasFactors,
  indicatorColumns,
  pickRows,
  remembered,
  spreadOut,
  spreadRows,
  TELLING_ROWS,
  type Variable,
} from "@causeflow/core";
import { FeatureStore } from "@causeflow/independence";
import {
  COARSE_SHARE,
  commonestShare,
  createRandom,
  deriveSeed,
  isEvenedByLogs,
  Panel,
  ProductCache,
  shapeGain,
  splineBasis,
  standardize,
  withPanels,
} from "@causeflow/numerics";
import { LRUCache } from "lru-cache";
import { onScale, SCALES, type Scale } from "./scales.js";

/** Fits use no more rows than this, evenly spread; more would change few directions. */
export const MAX_FIT_ROWS = 10_000;
const MAX_INDICATORS = 24;
/** In nats, on top of the log of the number of variables, among which a parent could be picked by chance. */
const PARENT_COST = 1.5;
const BASIS_CACHE_BYTES = 96 * 2 ** 20;
const PRODUCT_CACHE_BYTES = 16 * 2 ** 20;
const RESPONSE_CACHE_BYTES = 16 * 2 ** 20;

/** A continuous variable as an effect. */
export interface Response {
  /** Standardized, with ties spread and less the context's part; zero at missing cells. */
  values: Float32Array;
  /** Their `shapeGain`, over the rows that a fit has. */
  shapeGain(rows: RowSet): number;
}

export interface ColumnTraits {
  categorical: boolean;
  /** Categorical, or so tied that a location-scale model of it cannot be taken at its word. */
  coarse: boolean;
  skewedPositive: boolean;
}

function responseFrom(values: Float32Array): Response {
  const gains = new WeakMap<object, number>();
  const measure = ({ count, picked }: RowSet): number => {
    const column = Panel.allocate(count, 1);
    column.set(0, values, picked);
    return shapeGain(column);
  };
  return {
    values,
    shapeGain: (rows) => cached(gains, rows.picked ?? values, () => withPanels(() => measure(rows))),
  };
}

/** What owes nothing to the context, and so is shared by data sets that differ only in that. */
const plainCaches = remembered((_: readonly Variable[]) => ({
  traits: [] as ColumnTraits[],
  bases: new LRUCache<number, Float32Array[]>({
    maxSize: BASIS_CACHE_BYTES,
    sizeCalculation: (basis) => basis.reduce((bytes, column) => bytes + column.byteLength, 1),
  }),
}));

/** Each variable as the models see it, made on first use and kept within a fixed budget. */
export class ModelColumns {
  readonly features: FeatureStore;
  private readonly traits: ColumnTraits[];
  private readonly bases: Cache<number, Float32Array[]>;
  private readonly responses: Cache<number, Response> = new LRUCache<number, Response>({
    maxSize: RESPONSE_CACHE_BYTES,
    sizeCalculation: ({ values }) => values.byteLength,
  });

  /** The products of two variables' bases, which every family with both as parents needs. */
  readonly products = new ProductCache(PRODUCT_CACHE_BYTES);
  /** See `fitTable`. */
  readonly evidences: Cache<string, number> = new LRUCache<string, number>({
    maxSize: PRODUCT_CACHE_BYTES,
    sizeCalculation: () => 128,
  });
  private readonly rowNames = new WeakMap<Int32Array, number>();
  private rowSets = 0;

  constructor(features: FeatureStore, maxRows = MAX_FIT_ROWS) {
    const { dataset } = features;
    this.features =
      dataset.rows > maxRows ? new FeatureStore(gatherRows(dataset, spreadRows(dataset.rows, maxRows))) : features;
    ({ traits: this.traits, bases: this.bases } = plainCaches(this.features.dataset.variables));
  }

  /** In nats: what a model pays for each parent. Under hidden factors it must stand out from what they leave, as in a test. */
  get parentCost(): number {
    const { dataset } = this.features;
    const surplus = hasFactors(dataset) ? Math.max(1, dataset.rows / TELLING_ROWS) : 1;
    return surplus * (PARENT_COST + Math.log(dataset.variables.length));
  }

  traitsOf(variable: number): ColumnTraits {
    if (!this.traits[variable]) {
      const { kind, values } = this.features.dataset.variables[variable];
      const observed = pickRows(values, this.features.completeRows.of([variable]));
      const categorical = kind === "categorical";
      this.traits[variable] = {
        categorical,
        coarse: categorical || commonestShare(observed) > COARSE_SHARE,
        skewedPositive: !categorical && isEvenedByLogs(observed),
      };
    }
    return this.traits[variable];
  }

  /** A variable as a cause: its splines, smoothest first, or its indicators. They are zero at missing cells. */
  basisOf(variable: number, asked: Scale): Float32Array[] {
    const { kind, values } = this.features.dataset.variables[variable];
    return this.cached(this.bases, variable, asked, (scale) => {
      if (kind === "categorical") return indicatorColumns(values, MAX_INDICATORS);
      const rows = this.features.completeRows.of([variable]);
      const scores = scale === "rank" && !rows.picked && this.features.plain.of(variable).columns[0];
      const basis = splineBasis(scores ? new Float64Array(scores) : onScale(pickRows(values, rows), scale));
      return basis.map((column) => spreadOut(column, rows, values.length));
    });
  }

  responseOf(variable: number, asked: Scale): Response {
    const { values } = this.features.dataset.variables[variable];
    return this.cached(this.responses, variable, asked, (scale) => {
      const rows = this.features.completeRows.of([variable]);
      // How ties fall is no choice of the user's, so the run's seed does not move it.
      const random = createRandom(deriveSeed(0, "ties", variable));
      const scaled = standardize(onScale(pickRows(values, rows), scale, random));
      const response = new Float32Array(standardize(this.features.context.adjust(scaled, rows)));
      return responseFrom(spreadOut(response, rows, values.length));
    });
  }

  /** A name that only this set of rows has. */
  nameOfRows({ picked }: RowSet): number {
    if (picked && !this.rowNames.has(picked)) this.rowNames.set(picked, ++this.rowSets);
    return (picked && this.rowNames.get(picked)) ?? 0;
  }

  /** A number that only this variable has, on this scale and these rows. */
  nameOf(variable: number, asked: Scale, onRows = 0): number {
    const { length } = this.features.dataset.variables;
    return (onRows * length + variable) * SCALES.length + SCALES.indexOf(this.scaleOf(variable, asked));
  }

  /** The scale that a variable has when its family is on the one that is asked for. */
  private scaleOf(variable: number, asked: Scale): Scale {
    return asked === "log" && !this.traitsOf(variable).skewedPositive ? "own" : asked;
  }

  private cached<Value>(
    cache: Cache<number, Value>,
    variable: number,
    asked: Scale,
    make: (scale: Scale) => Value,
  ): Value {
    return cached(cache, this.nameOf(variable, asked), () => make(this.scaleOf(variable, asked)));
  }
}
