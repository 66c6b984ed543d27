// One column by itself, and beside all the others.

import { pickRows, remembered } from "@causeflow/core";
import type { FeatureStore } from "@causeflow/independence";
import { distinctValues, type ModelColumns, tieChance } from "@causeflow/mechanisms";
import {
  crossProduct,
  dot,
  gram,
  highest,
  mean,
  Panel,
  rawShapeGain,
  sortedCopy,
  variance,
  withPanels,
} from "@causeflow/numerics";
import type { Measures } from "@causeflow/stage";
import { chunks } from "@causeflow/stage";
import { persistenceOf, Timeline } from "@causeflow/time";
import { meanProduct, skewOf, standardOn, thinned, times } from "./rows.js";

/** A column's closest partners are the witnesses of its links, and the likeliest links that a search has missed. */
const PARTNERS = 5;
const CAUSES_PER_TILE = 256;
/** An end value is held against this many of its neighbours. */
const NEIGHBOURS = 3;

/** A variable's normal scores given the context, of unit length; for a categorical one, its commonest level. */
export function trendsOf(store: FeatureStore, members: readonly number[]): Panel {
  return Panel.of(members.map((member) => store.of(member).columns[0] ?? new Float32Array(store.dataset.rows)));
}

/** Up to this many variables, all their products cost less than those of each pair's own few would. */
const ALL_AT_ONCE = 400;

const allProducts = remembered((store: FeatureStore) =>
  withPanels(() => gram(trendsOf(store, [...store.dataset.variables.keys()])).slice()),
);

/** The correlations of those, row-major. */
export function trendProducts(store: FeatureStore, members: readonly number[]): Float64Array {
  const { length } = store.dataset.variables;
  if (length > ALL_AT_ONCE) return withPanels(() => gram(trendsOf(store, members)).slice());
  const [all, products] = [allProducts(store), new Float64Array(members.length ** 2)];
  for (let a = 0, at = 0; a < members.length; a++)
    for (let b = 0; b < members.length; b++) products[at++] = all[members[a] * length + members[b]];
  return products;
}

/** How far the first value stands out from the next few, as at a ceiling or a detection limit. */
function pileAt(sorted: Float64Array): number {
  const ends = [0];
  for (let row = 1; row <= sorted.length && ends.length < NEIGHBOURS + 2; row++) {
    if (sorted[row] !== sorted[row - 1]) ends.push(row);
  }
  const usual = (ends[ends.length - 1] - ends[1]) / Math.max(1, ends.length - 2);
  return Math.max(0, Math.log(ends[1] / (1 + usual))) / 2;
}

function shapeOf(models: ModelColumns, variable: number): Measures {
  const { values, noiseShare = 0, counted } = models.features.dataset.variables[variable];
  const rows = thinned(models.features.completeRows.of([variable]));
  if (rows.count < 2) return {};
  const sorted = sortedCopy(pickRows(values, rows));
  const { categorical, skewedPositive } = models.traitsOf(variable);
  const recording = {
    ties: Math.sqrt(tieChance(sorted)) * 2,
    fewValues: Math.max(0, Math.log(100 / distinctValues(sorted).length)) / 2,
    gaps: 1 - models.features.completeRows.of([variable]).count / values.length,
  };
  if (categorical) return { ...recording, categorical: 1 };
  const own = standardOn(models.responseOf(variable, "own").values, rows);
  const squares = times(own, own);
  return {
    ...recording,
    pile: Math.max(pileAt(sorted), pileAt(sorted.toReversed())),
    skew: Math.asinh(Math.abs(skewOf(own))),
    tails: Math.log(Math.max(1, meanProduct(squares, squares)) / 3),
    order: Math.asinh((10 * rawShapeGain(own)) / own.rows),
    logged: Number(skewedPositive),
    counted: Number(Boolean(counted)),
    countingNoise: 2 * noiseShare,
  };
}

export interface Profile {
  measures: Measures;
  /** The most correlated of the possible causes, closest first. */
  partners: number[];
  persistence: number;
  /** Of the sizes of its correlations with them all. */
  mean: number;
  deviation: number;
}

export function profilesOf(models: ModelColumns, members: readonly number[], causes: readonly number[]): Profile[] {
  const sizes = members.map(() => new Float64Array(causes.length));
  withPanels(() => {
    const own = trendsOf(models.features, members);
    for (const [tile, some] of chunks(causes, CAUSES_PER_TILE).entries()) {
      withPanels(() => {
        const products = crossProduct(own, trendsOf(models.features, some));
        for (let at = 0; at < products.length; at++) {
          sizes[Math.floor(at / some.length)][tile * CAUSES_PER_TILE + (at % some.length)] = Math.abs(products[at]);
        }
      });
    }
  });
  const { rows, design } = models.features.dataset;
  const [chance, timeline] = [1 / rows, design?.step && new Timeline(design.step)];
  return members.map((member, at) => {
    const others = causes.filter((cause) => cause !== member);
    const own = sizes[at].filter((_, place) => causes[place] !== member);
    const [trend] = models.features.of(member).columns;
    const persistence = timeline && trend ? persistenceOf(trend, timeline) : 0;
    const closest = highest(own, PARTNERS);
    return {
      measures: {
        ...withPanels(() => shapeOf(models, member)),
        persistence: Math.atanh(Math.min(0.999, persistence)),
        reach: Math.asinh(Math.max(0, dot(own, own) - chance * own.length)),
        closest: Math.atanh(Math.min(0.9999, own[closest[0]] ?? 0)),
        usualCorrelation: 4 * (mean(own) || 0),
      },
      persistence,
      partners: closest.map((place) => others[place]),
      mean: mean(own) || 0,
      deviation: Math.sqrt((variance(own) || 0) + chance),
    };
  });
}
