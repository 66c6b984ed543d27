import type { Dataset } from "@causeflow/core";
import { FeatureStore, indicatorColumns, pickRows, spreadOut } from "@causeflow/independence";
import { createRandom, deriveSeed, mean, normalScores, standardize } from "@causeflow/numerics";
import { LRUCache } from "lru-cache";
import { spreadTies } from "../../pair/ties.js";
import { shapeGain } from "./negentropy.js";
import { splineBasis } from "./spline.js";

/** Fits use no more rows than this, evenly spread; more would change few directions. */
export const MAX_FIT_ROWS = 10_000;
const MAX_INDICATORS = 24;
/** The bulk of a column leaves out this share at either end, and at least two rows. */
const TAIL_SHARE = 0.01;
/** Values level off between one and two of these beyond the bulk, in units of its width. */
const FENCE = 0.5;
/** With this share of the rows on one value, a density is the wrong description. */
const COARSE_SHARE = 0.15;
/** A positive column this skewed is also tried in logarithms, if they leave less than this share of its skewness. */
const LOG_SKEWNESS = 1;
const SKEWNESS_LEFT = 0.6;
/** In nats, on top of the log of the number of variables, among which a parent could be picked by chance. */
const PARENT_COST = 1.5;
const CACHE_BYTES = 96 * 2 ** 20;

/** The scale on which a family is fitted. On the log scale, only skewed positive columns change. */
export type Scale = "own" | "log" | "rank";

/** One variable on one scale. Columns are zero at missing cells. */
export interface ModelColumn {
  /** Splines of a continuous variable, smoothest first, or a categorical one's indicators. */
  basis: Float32Array[];
  /** A continuous variable as an effect: standardized, with ties spread. */
  response: Float32Array;
  /** The response's `shapeGain` over the observed rows. */
  shapeGain: number;
}

export interface ColumnTraits {
  categorical: boolean;
  /** Categorical, or so tied that a location-scale model of it cannot be taken at its word. */
  coarse: boolean;
  skewedPositive: boolean;
}

/** Pulls wild values in, so that they neither set the scale nor steer a fit. */
function fenced(values: Float64Array): Float64Array {
  const sorted = values.toSorted();
  const tail = Math.min(Math.max(2, Math.floor(TAIL_SHARE * sorted.length)), sorted.length >> 1);
  const [low, high] = [sorted[tail], sorted[sorted.length - 1 - tail]];
  const reach = FENCE * (high - low);
  if (!(reach > 0)) return normalScores(values);
  return values.map((value) => {
    const inside = Math.min(high + reach, Math.max(low - reach, value));
    return inside === value ? value : inside + reach * Math.tanh((value - inside) / reach);
  });
}

/** Logarithms barely bend a column that lies far from zero, such as a temperature, and trying them would only add noise. */
function isEvenedByLogs(values: Float64Array): boolean {
  if (!values.every((value) => value > 0)) return false;
  const skewness = (column: Float64Array): number => mean(standardize(fenced(column)).map((value) => value ** 3));
  const own = skewness(values);
  return own > LOG_SKEWNESS && skewness(values.map(Math.log)) < SKEWNESS_LEFT * own;
}

function commonestShare(values: Float64Array): number {
  const sorted = values.toSorted();
  let longest = 1;
  for (let at = longest; at < sorted.length; at++) if (sorted[at] === sorted[at - longest]) longest++;
  return longest / sorted.length;
}

function evenlySpread({ rows, variables }: Dataset): Dataset {
  const picked = Int32Array.from({ length: MAX_FIT_ROWS }, (_, at) => Math.floor(((at + 0.5) * rows) / MAX_FIT_ROWS));
  const kept = { count: MAX_FIT_ROWS, picked };
  return {
    rows: MAX_FIT_ROWS,
    variables: variables.map((variable) => ({ ...variable, values: pickRows(variable.values, kept) })),
  };
}

/** Each variable as the models see it, made on first use and kept within a fixed budget. */
export class ModelColumns {
  readonly features: FeatureStore;
  private readonly traits: ColumnTraits[] = [];
  private readonly cache = new LRUCache<string, ModelColumn>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ basis, response }) => (basis.length + 1) * response.byteLength,
  });

  constructor(
    features: FeatureStore,
    readonly seed: number,
  ) {
    this.features = features.dataset.rows > MAX_FIT_ROWS ? new FeatureStore(evenlySpread(features.dataset)) : features;
  }

  /** In nats: what a model pays for each parent. */
  get parentCost(): number {
    return PARENT_COST + Math.log(this.features.dataset.variables.length);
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

  of(variable: number, asked: Scale): ModelColumn {
    const scale = asked === "log" && !this.traitsOf(variable).skewedPositive ? "own" : asked;
    const key = `${variable} ${scale}`;
    let column = this.cache.get(key);
    if (!column) {
      column = this.make(variable, scale);
      this.cache.set(key, column);
    }
    return column;
  }

  private make(variable: number, scale: Scale): ModelColumn {
    const { name, kind, values } = this.features.dataset.variables[variable];
    if (kind === "categorical") {
      return { basis: indicatorColumns(values, MAX_INDICATORS), response: Float32Array.from(values), shapeGain: 0 };
    }
    const rows = this.features.completeRows.of([variable]);
    const observed = scale === "log" ? pickRows(values, rows).map(Math.log) : pickRows(values, rows);
    const tamed = scale === "rank" ? normalScores : fenced;
    const spread = spreadTies(observed, createRandom(deriveSeed(this.seed, "ties", name)));
    const response = new Float32Array(standardize(tamed(spread)));
    return {
      basis: splineBasis(tamed(observed)).map((column) => spreadOut(new Float32Array(column), rows, values.length)),
      response: spreadOut(response, rows, values.length),
      shapeGain: shapeGain(response),
    };
  }
}
