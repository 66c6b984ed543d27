// What one variable's model is given: its parents, all else that must be held beside them, and its rows.

import { cached, censusOf, evenlySpread, gather, MIN_ROWS, remembered, rowsWithAll, sequence } from "@causeflow/core";
import { standardize } from "@causeflow/numerics";
import { rowsWhere } from "@causeflow/read";
import { type Groups, leastSquares, oneGroup, type Predictor, type Term, termOf } from "@causeflow/regression";
import { withHalves } from "./halves.js";
import { type Covariate, hasOrder, type Readings } from "./readings.js";
import type { Equation, FamilyQuestion, Input } from "./structure.js";
import { now } from "./structure.js";

/** Fits use no more rows than this, evenly spread. Their intervals are those of the rows used. */
export const MAX_ROWS = 50_000;
/** The columns of a curve that is only allowed for, or only summed up in a slope. */
export const PLAIN_COLUMNS = 4;
/** Unshrunk curves get a column for every so many rows. */
const ROWS_PER_COLUMN = 15;

export interface Family {
  response: Float64Array;
  /** The parents come first. */
  predictors: Predictor[];
  parents: number;
  /** The rows to fit. */
  rows: Int32Array;
  groups: Groups;
  /** Any row's group; undefined if none of that group was fitted. */
  groupOf(row: number): number | undefined;
}

/** How the experimental conditions, by their codes, bear on one variable. */
export interface Exposure {
  /** Those that set it, in whose rows it does not follow its mechanism. */
  targeted: readonly number[];
  /** Those that moved one of its parents. They keep an intercept of their own only as far as the data demand one. */
  informative?: readonly number[];
}

/** What a fit is given in place of the child's own values, or beside its parents. */
export interface Besides {
  response?: Float64Array;
  held?: Predictor[];
}

/** Two series with memory go together by chance, and share their pasts. */
function pastOf(readings: Readings, { child, parents, lagged }: FamilyQuestion): Predictor[] {
  if (!readings.hasMemory(child)) return [];
  const unsaid: Input[] = [{ variable: child, lag: 2 }, ...parents.map(({ variable }) => ({ variable, lag: 1 }))];
  return [{ variable: child, lag: 1 }, ...(lagged ? [] : unsaid)]
    .filter((input) => !parents.some(({ variable, lag }) => variable === input.variable && lag === input.lag))
    .filter(({ variable }) => hasOrder(readings.dataset.variables[variable]))
    .map((input) => ({ values: readings.values(input), shape: "line" }));
}

function noiseOf(readings: Readings, partner: Equation): Predictor[] {
  const family = familyOf(readings, { ...partner, partners: [], instrumented: [], lagged: true }, { targeted: [] });
  if (!family || !hasOrder(readings.dataset.variables[partner.child])) return [];
  const response = standardize(gather(family.response, family.rows));
  const { residuals } = leastSquares({ terms: plainTerms(family), response, groups: family.groups });
  const values = new Float64Array(family.response.length);
  for (const [at, row] of family.rows.entries()) values[row] = residuals[at];
  return [{ values, shape: "curve" }];
}

/** Whether each of the `fine` groups lies within one of the `coarse`, whose intercepts would then add nothing. */
function isCoarser(coarse: Float64Array, fine: Float64Array): boolean {
  const holders = new Map<number, number>();
  return fine.every((group, row) =>
    Object.is(
      cached(holders, group, () => coarse[row]),
      coarse[row],
    ),
  );
}

/** The groupings of the rows, the finest first, and the predictors that they leave. */
function groupingsOf(
  { dataset }: Readings,
  informative: readonly number[] = [],
): [Float64Array | undefined, Predictor[]] {
  const { condition, series } = dataset.design ?? {};
  const pooled = new Set(informative);
  const codes = condition?.codes.map((code) => (pooled.has(code) ? informative[0] : code));
  const covariates = (dataset.context ?? []).filter(({ kind }) => kind === "categorical").map(({ values }) => values);
  const [finest, ...others] = [codes, series, ...covariates]
    .flatMap((values) => (values ? { values, levels: new Set(values).size } : []))
    .sort((a, b) => b.levels - a.levels);
  const predictors = others
    .filter(({ values }) => !isCoarser(values, finest.values))
    .map(({ values }): Predictor => ({ values, shape: "levels" }));
  if (condition && pooled.size > 1) {
    const values = condition.codes.map((code) => (pooled.has(code) ? code : informative[0]));
    predictors.push({ values, shape: "levels", optional: true });
  }
  return [finest?.values, predictors];
}

const plainGroupingsOf = remembered((readings: Readings) => groupingsOf(readings));

/** Each row's group, numbered as they first appear, and the number of each of the `grouping`'s levels. */
function groupsOn(rows: Int32Array, grouping?: Float64Array): { groups: Groups; numbers: Map<number, number> } {
  if (!grouping) return { groups: oneGroup(rows.length), numbers: new Map() };
  const { codes, levels } = censusOf(gather(grouping, rows));
  return { groups: { codes, count: levels.length }, numbers: new Map(levels.map((level, code) => [level, code])) };
}

/** Undefined if too few rows are left to fit it. */
export function familyOf(
  readings: Readings,
  question: FamilyQuestion,
  exposure: Exposure,
  besides: Besides = {},
): Family | undefined {
  const { context = [], design } = readings.dataset;
  const response = besides.response ?? readings.values(now(question.child));
  const [grouping, groupings] = exposure.informative?.length
    ? groupingsOf(readings, exposure.informative)
    : plainGroupingsOf(readings);
  const past = pastOf(readings, question);
  const predictors = [
    ...question.parents.map((parent) => readings.predictor(parent)),
    ...context
      .filter(({ kind }) => kind === "continuous")
      .map(
        ({ values, role, straight }: Covariate): Predictor => ({
          values,
          shape: role === "factor" || straight ? "line" : "curve",
        }),
      ),
    ...(besides.held ?? []),
    ...groupings,
    ...past,
    ...question.partners.flatMap((partner) => noiseOf(readings, partner)),
  ];
  const [targeted, conditions] = [new Set(exposure.targeted), design?.condition?.codes];
  const needed = [response, grouping ?? response, ...predictors.map(({ values }) => values)];
  const { length } = response;
  const usable =
    conditions && targeted.size > 0 ? rowsWhere(length, (row) => !targeted.has(conditions[row])) : sequence(length);
  const rows = evenlySpread(rowsWithAll(needed, usable), MAX_ROWS);
  const { groups, numbers } = groupsOn(rows, grouping);
  if (rows.length < MIN_ROWS || rows.length - groups.count - predictors.length < MIN_ROWS / 4) return undefined;
  const groupOf = (row: number): number | undefined => (grouping ? numbers.get(grouping[row]) : 0);
  const isLed = question.parents.some(({ lag }) => lag > 0);
  const halved = isLed || past.length > 0 ? withHalves(groups, rows, design) : groups;
  if (isLed && !halved) return undefined;
  return {
    response,
    predictors,
    parents: question.parents.length,
    rows,
    groups: halved ?? groups,
    groupOf,
  };
}

export function curvesAmong(predictors: readonly Predictor[]): number {
  return predictors.filter(({ shape }) => shape === "curve").length;
}

/** Terms that are small enough to need no shrinking. */
export function plainTerms({ predictors, rows, groups }: Family): Term[] {
  const affordable = Math.floor((rows.length - groups.count) / (ROWS_PER_COLUMN * curvesAmong(predictors)));
  const most = Math.max(1, Math.min(PLAIN_COLUMNS, affordable));
  return predictors.map((predictor, input) => termOf(predictor, input, rows, most));
}
