// A count is a noisy reading of its gene, so the genes on either side of it still look linked given the count. The noise
// has a known size, and taking it out of the mediators' variances shows what is left of such a link.

import type { Dataset } from "@causeflow/core";
import { dot, standardize, subtract, subtractLevelMeans } from "@causeflow/numerics";
import { groupingsOf } from "./covariates.js";

/** The noise's estimate runs high, and too large a correction would explain true links away. */
const TRUSTED_SHARE = 0.8;
/** Standard errors from zero at which a link stands. */
const MIN_Z = 3;
/** The mediators that are tried for a link, and how many of them at once. */
const MAX_CANDIDATES = 5;
const MAX_GIVEN = 3;
/** Less signal than this share of a count's variance is too little to correct by. */
const MIN_SIGNAL = 0.05;

type Link = readonly [number, number];

export interface Explained {
  /** Its position among the links. */
  link: number;
  given: number[];
  /** What is left of it, in standard errors. */
  z: number;
}

/** The covariances of what the context leaves of the variables, each of which had variance 1. */
function covariancesOf(dataset: Dataset): (a: number, b: number) => number {
  const { variables, context = [], rows } = dataset;
  const groupings = groupingsOf(dataset);
  const basis: Float64Array[] = [];
  const residual = (values: Float64Array): Float64Array => {
    const left = standardize(values);
    subtractLevelMeans(left, groupings);
    for (const column of basis) subtract(left, dot(left, column) / dot(column, column), column);
    return left;
  };
  for (const { values } of context.filter(({ kind }) => kind === "continuous")) {
    for (const column of [values, standardize(values).map((value) => value ** 2)]) {
      const left = residual(column);
      if (dot(left, left) > 1e-8 * rows) basis.push(left);
    }
  }
  const columns: Float64Array[] = [];
  const known = new Map<number, number>();
  return (a, b) => {
    const key = Math.min(a, b) * variables.length + Math.max(a, b);
    for (const end of [a, b]) columns[end] ??= residual(variables[end].values);
    if (!known.has(key)) known.set(key, dot(columns[a], columns[b]) / rows);
    return known.get(key) as number;
  };
}

/** The covariance of the last two members given the others, less their `noises`, over its standard error in one row. */
function partial(matrix: number[][], noises: number[]): number {
  const corrected = matrix.map((row, i) => row.map((value, j) => (i === j ? value - (noises[i] ?? 0) : value)));
  // Each row says how a member's residual is made of the members.
  const weights = matrix.map((row, i) => row.map((_, j) => Number(i === j)));
  for (let pivot = 0; pivot < noises.length; pivot++) {
    if (!(corrected[pivot][pivot] > MIN_SIGNAL * matrix[pivot][pivot])) return Number.NaN;
    for (let i = pivot + 1; i < matrix.length; i++) {
      const slope = corrected[i][pivot] / corrected[pivot][pivot];
      for (const rows of [corrected, weights]) rows[i] = rows[i].map((value, j) => value - slope * rows[pivot][j]);
    }
  }
  const [a, b] = weights.slice(-2);
  const observed = (p: number[], q: number[]): number =>
    matrix.reduce((sum, row, i) => sum + p[i] * row.reduce((part, value, j) => part + value * q[j], 0), 0);
  return corrected[noises.length][noises.length + 1] / Math.sqrt(observed(a, a) * observed(b, b) + observed(a, b) ** 2);
}

function subsetsOf(members: number[]): number[][] {
  const all = Array.from({ length: 2 ** members.length }, (_, bits) => members.filter((_, at) => bits & (1 << at)));
  return all.filter(({ length }) => length > 0 && length <= MAX_GIVEN).sort((a, b) => a.length - b.length);
}

/**
 * The neighbours of `end` that lead on to `far` in a step or two. The others mediate nothing, yet as further readings of
 * `end` they would explain its true links away.
 */
function onPaths(neighbours: readonly Set<number>[], end: number, far: number): number[] {
  const leadsOn = (other: number): boolean =>
    [...neighbours[other]].some((next) => next === far || (next !== end && neighbours[far].has(next)));
  return [...neighbours[end]].filter((other) => other !== far && leadsOn(other));
}

/**
 * The links that their neighbours' counting noise explains, taken from the weakest up. `kept` ones are never offered,
 * and where `causes` are named, only they can mediate.
 */
export function explainedByNoise(
  dataset: Dataset,
  links: readonly Link[],
  kept: ReadonlySet<number>,
  causes?: ReadonlySet<number>,
): Explained[] {
  const { variables, rows } = dataset;
  const covariance = covariancesOf(dataset);
  const strength = (a: number, b: number): number =>
    Math.abs(covariance(a, b)) / Math.sqrt(covariance(a, a) * covariance(b, b));
  const isUsable = variables.map(({ kind, values }) => kind === "continuous" && !values.includes(Number.NaN));
  const usable = [...links.entries()].filter(([, ends]) => ends.every((end) => isUsable[end]));
  const neighbours = variables.map(() => new Set<number>());
  for (const [, [a, b]] of usable)
    for (const [from, to] of [
      [a, b],
      [b, a],
    ])
      neighbours[from].add(to);
  const explained: Explained[] = [];
  const weakestFirst = usable
    .filter(([link]) => !kept.has(link))
    .sort(([, p], [, q]) => strength(...p) - strength(...q));
  for (const [link, [a, b]] of weakestFirst) {
    const relevance = (other: number): number => strength(a, other) * strength(b, other);
    const candidates = [...new Set([...onPaths(neighbours, a, b), ...onPaths(neighbours, b, a)])]
      .filter((other) => causes?.has(other) ?? true)
      .sort((p, q) => relevance(q) - relevance(p))
      .slice(0, MAX_CANDIDATES);
    for (const given of subsetsOf(candidates)) {
      const members = [...given, a, b];
      const matrix = members.map((p) => members.map((q) => covariance(p, q)));
      const noises = given.map((member) => TRUSTED_SHARE * (variables[member].noiseShare ?? 0));
      const [plain, corrected] = [noises.map(() => 0), noises].map((own) => partial(matrix, own) * Math.sqrt(rows));
      // A link that shows no linear part even before the correction is of a kind that this cannot judge.
      if (!(Math.abs(plain) >= MIN_Z && Math.sign(plain) * corrected < MIN_Z)) continue;
      explained.push({ link, given, z: Math.max(0, Math.sign(plain) * corrected) });
      neighbours[a].delete(b);
      neighbours[b].delete(a);
      break;
    }
  }
  return explained;
}
