// A factor's estimate is a sum of the columns, and so a collider: conditioning on it links them. A draw from its
// posterior is distributed as the factor itself, and can be conditioned on in its place.

import { type ContextVariable, type Dataset, pickRows, spreadOut } from "@causeflow/core";
import { FeatureStore } from "@causeflow/independence";
import { ModelColumns } from "@causeflow/mechanisms";
import {
  addProduct,
  createRandom,
  dot,
  Panel,
  type Random,
  standardize,
  subtract,
  withPanels,
} from "@causeflow/numerics";
import type { Correlations } from "./correlations.js";
import { correlationsOf } from "./correlations.js";
import { blend, fitLinearModel, nextComponent, type Reach, whitener } from "./linear-model.js";
import { walk } from "./metropolis.js";
import { evenWeights, type Reading, readingOf } from "./reading.js";

/** Rounds of stochastic EM: the first with Gaussian draws, and the rest with Metropolis steps. */
const GAUSSIAN_ROUNDS = 3;
const ROUNDS = 10;
/** With this many columns to each factor, no one column's noise leaks enough to need those steps. */
const AMPLE_COLUMNS = 60;

/** Each row's factors, drawn given the readings that the row has. */
function drawGiven(
  readings: readonly Reading[],
  count: number,
  rows: number,
  random: Random,
): { factors: Float64Array[]; root: Float64Array[] } {
  const pulls = withPanels(() => {
    const sums = Panel.filled(rows, count, 0);
    for (const { remainder, loadings, noise } of readings)
      withPanels(() => addProduct(sums, Panel.of([remainder]), loadings, 1 / noise));
    return sums.toColumns();
  });
  const lacking = new Map<number, number[]>();
  for (const [index, { rows: own }] of readings.entries()) {
    for (let row = 0, at = 0; own.picked && row < rows; row++) {
      if (own.picked[at] === row) at++;
      else {
        if (!lacking.has(row)) lacking.set(row, []);
        lacking.get(row)?.push(index);
      }
    }
  }
  const information = ({ loadings, noise }: Reading, f: number, g: number): number =>
    (loadings[f] * loadings[g]) / noise;
  const full = new Float64Array(count * count).map((_, at) =>
    readings.reduce(
      (sum, reading) => sum + information(reading, Math.floor(at / count), at % count),
      Number(at % (count + 1) === 0),
    ),
  );
  const rootWithout = (gaps: number[]): Float64Array[] =>
    whitener(count, (f, g) =>
      gaps.reduce((rest, index) => rest - information(readings[index], f, g), full[f * count + g]),
    ).rows;
  const complete = rootWithout([]);
  const factors = Array.from({ length: count }, () => new Float64Array(rows));
  for (let row = 0; row < rows; row++) {
    const gaps = lacking.get(row);
    for (const line of gaps ? rootWithout(gaps) : complete) {
      let along = random.gaussian();
      for (let f = 0; f < count; f++) along += line[f] * pulls[f][row];
      for (let f = 0; f < count; f++) factors[f][row] += along * line[f];
    }
  }
  return { factors, root: complete };
}

/** Uncorrelated, with variance 1, as the model has them. */
function whitened(factors: Float64Array[]): Float64Array[] {
  const centred = factors.map((factor) => standardize(factor));
  const { rows } = whitener(centred.length, (f, g) => dot(centred[f], centred[g]) / centred[f].length);
  return rows.map((row) => blend(row, centred));
}

/** The readings of the linear model with these parents, which EM fits from `start` or else from principal components. */
function linearReadings(
  store: FeatureStore,
  correlations: Correlations,
  trends: Float32Array[],
  { parents, count, start = [] }: DrawRequest,
): Reading[] {
  const { members } = correlations;
  const places = new Map(members.map((member, place) => [member, place]));
  const among = members.map((member) => parents[member].flatMap((parent) => places.get(parent) ?? []));
  const reach: Reach = start.map((factor) => new Float64Array(factor));
  while (reach.length < count) reach.push(nextComponent(correlations, reach));
  return fitLinearModel(correlations, reach, among).equations.map(
    ({ parents: own, slopes, loadings, noise }, place) => {
      const rows = store.completeRows.of([place, ...own].map((at) => members[at]));
      const remainder = new Float64Array(trends[place]);
      for (const [at, parent] of own.entries()) subtract(remainder, slopes[at], trends[parent]);
      return {
        rows,
        remainder: spreadOut(new Float32Array(pickRows(remainder, rows)), rows, remainder.length),
        loadings,
        noise,
        weights: evenWeights(rows, noise, remainder.length),
      };
    },
  );
}

export interface DrawRequest {
  count: number;
  /** Of every variable of the data set. */
  parents: readonly (readonly number[])[];
  /** The factors' reach in an earlier fit. */
  start?: readonly (readonly number[])[];
  seed: number;
}

/** A posterior draw of the factors given a graph, by stochastic EM. `correlations` are those of the same data set. */
export function drawGivenGraph(models: ModelColumns, correlations: Correlations, request: DrawRequest): Float64Array[] {
  const { features } = models;
  const { count, parents } = request;
  const random = createRandom(request.seed);
  const trends = correlations.members.map((member) => features.trendOf(member));
  let readings = linearReadings(features, correlations, trends, request);
  let drawn = drawGiven(readings, count, features.dataset.rows, random);
  const rounds = trends.length < AMPLE_COLUMNS * count ? ROUNDS : GAUSSIAN_ROUNDS;
  for (let round = 0; round < rounds; round++) {
    const factors = whitened(drawn.factors);
    readings = correlations.members.map((member, place) =>
      readingOf(models, trends[place], member, parents[member], factors),
    );
    drawn = round < GAUSSIAN_ROUNDS ? drawGiven(readings, count, features.dataset.rows, random) : { ...drawn, factors };
    if (round >= GAUSSIAN_ROUNDS) walk(factors, readings, drawn.root, random);
  }
  return whitened(drawn.factors);
}

export function asContext(factors: readonly ArrayLike<number>[]): ContextVariable[] {
  return factors.map((values, at) => ({
    name: `factor ${at + 1}`,
    kind: "continuous",
    role: "factor",
    values: new Float64Array(values),
  }));
}

/** The same for a caller that has only a data set, without factors in its context. */
export function drawFactors(
  dataset: Dataset,
  parents: readonly (readonly number[])[],
  count: number,
  seed: number,
): ContextVariable[] {
  const features = new FeatureStore(dataset);
  const models = new ModelColumns(features, dataset.rows);
  return asContext(drawGivenGraph(models, correlationsOf(features), { count, parents, seed }));
}
