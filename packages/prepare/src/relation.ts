// Exact linear relations among a few columns, or among their logarithms.

import { gather, present, rowsWithAll, sequence } from "@causeflow/core";
import { dot, mean, quantile, subtract, variance } from "@causeflow/numerics";
import type { Column } from "@causeflow/read";

/** Rounding that leaves more than this share of a column's spread unexplained is as good as noise. */
const MAX_RESIDUAL = 0.02;
/** Ratios such as a BMI are often kept as whole numbers, which leaves more. */
const MAX_LOG_RESIDUAL = 0.1;
/** Standard errors by which a column's weight must differ from 0 for it to be a member. */
const MIN_T = 6;
/** Files written from single precision agree to about this share of each value. */
const RELATIVE_PRECISION = 1.2e-7;
/** Fitted weights are a little off the true ones, which adds to the rounding. */
const SLACK = 1.5;
/** Within this factor, a rounding and the residuals are of one size. */
const ROUNDING_MATCH = 1.3;
/** The errors of fitted weights carry residuals this far beyond the one rounding that made them. */
const ROUNDING_COVER = 1.25;
/** The largest values show the coarsest rounding, where a file keeps a fixed number of digits. */
const PROBED_VALUES = 20;
/** Rows beyond one for each column, without which a fit could be exact by chance. */
export const SPARE_ROWS = 12;

/** A column's values, or where there is a `source`, the logarithms of that column's sizes. */
export interface Term extends Pick<Column, "name" | "values"> {
  readonly source?: Term;
}

/** Columns whose weighted sum is constant. */
export type Relation = { column: Term; weight: number }[];

function maxResidual({ source }: Term): number {
  return source ? MAX_LOG_RESIDUAL : MAX_RESIDUAL;
}

export function completeRows(columns: readonly Term[]): Int32Array {
  const all = columns.map(({ values }) => values);
  return rowsWithAll(all, sequence(all[0].length));
}

/** Evenly spread rows, enough to fit `count` columns with room to spare. */
export function probeRows(rows: Int32Array, count: number): Int32Array {
  const length = Math.min(rows.length, 2 * count + 8 * SPARE_ROWS);
  return Int32Array.from({ length }, (_, probe) => rows[Math.floor((probe * rows.length) / length)]);
}

/**
 * Gram-Schmidt on the given rows. Each column that the earlier ones nearly explain is offered to `accept` with those
 * that explain it, and stays out of the basis if it is accepted.
 */
export function scanRelations(columns: readonly Term[], rows: Int32Array, accept: (near: Relation) => boolean): void {
  const basis: { vector: Float64Array; weights: Float64Array }[] = [];
  // The diagonal of the inverse Gram matrix, from which each weight's standard error follows.
  const inflation = new Float64Array(columns.length);
  const spreads: number[] = [];
  columns.forEach((column, index) => {
    const raw = gather(column.values, rows);
    const center = mean(raw);
    const vector = raw.map((value) => value - center);
    const spread = Math.sqrt(dot(vector, vector));
    const weights = new Float64Array(index + 1);
    weights[index] = 1;
    for (const earlier of basis) {
      const overlap = dot(vector, earlier.vector);
      subtract(vector, overlap, earlier.vector);
      subtract(weights, overlap, earlier.weights);
    }
    const residual = Math.sqrt(dot(vector, vector));
    const floor = RELATIVE_PRECISION * spread;
    spreads.push(spread);
    // Against the widest member, or a small part would be missed for coming last.
    const widest = weights.reduce((most, weight, member) => Math.max(most, Math.abs(weight) * spreads[member]), 0);
    if (residual < Math.min(maxResidual(column) * widest, spread / 2)) {
      const noise = Math.max(residual, floor) / Math.sqrt(rows.length - basis.length - 1);
      const terms = Array.from(weights, (weight, member) => ({ column: columns[member], weight }));
      if (accept(terms.filter(({ weight }, member) => Math.abs(weight) > MIN_T * noise * Math.sqrt(inflation[member]))))
        return;
    }
    if (residual <= floor) return;
    for (let member = 0; member <= index; member++) inflation[member] += (weights[member] / residual) ** 2;
    basis.push({ vector: vector.map((value) => value / residual), weights: weights.map((value) => value / residual) });
  });
}

/** The last decimal place that the column's cells were written to. */
function roundingStep(values: Float64Array): number {
  const largest = present(values).map(Math.abs).sort().subarray(-PROBED_VALUES);
  const places = Array.from(largest, (value) => {
    const [digits, exponent] = value.toExponential().split("e");
    return Math.max(0, digits.length - 2) - Number(exponent);
  });
  return 10 ** -Math.max(0, ...places);
}

/** How far rounding may have moved a term in each of these rows. */
function roundingOf({ values, source }: Term, rows: Int32Array): Float64Array {
  const half = roundingStep((source ?? { values }).values) / 2;
  // A product's rounding counts for more the smaller it is.
  return source
    ? gather(source.values, rows).map((value) => -Math.log1p(-Math.min(0.9, half / Math.abs(value))))
    : new Float64Array(rows.length).fill(half);
}

/** The range of all but the outermost values. Columns that share one wild value agree on nearly all their variance. */
function bulkOf(values: Float64Array): number {
  const sorted = gather(values, probeRows(sequence(values.length), 0)).sort();
  return quantile(sorted, 0.95) - quantile(sorted, 0.05);
}

interface Account {
  /** Each complete row's weighted sum, less their mean. */
  residuals: Float64Array;
  /** For each member, weighted: its deviation, the same without wild values, its rounding in each row, and its binary error. */
  terms: { spread: number; bulk: number; rounding: Float64Array; precision: number }[];
}

function accountOf(relation: Relation): Account {
  const rows = completeRows(relation.map(({ column }) => column));
  const sums = new Float64Array(rows.length);
  const terms = relation.map(({ column, weight }) => {
    const values = gather(column.values, rows);
    subtract(sums, -weight, values);
    const [size, deviation] = [Math.abs(weight), Math.sqrt(variance(values))];
    return {
      spread: size * deviation,
      bulk: size * Math.min(deviation, bulkOf(values) || deviation),
      rounding: roundingOf(column, rows).map((error) => size * error),
      precision: size * RELATIVE_PRECISION * (column.source ? 1 + deviation : Math.abs(mean(values)) + deviation),
    };
  });
  const level = mean(sums);
  return { residuals: sums.map((sum) => sum - level), terms };
}

/** Whether the weighted sum is constant on every complete row, but for the rounding of its terms. */
export function holds(relation: Relation): boolean {
  if (relation.length < 2) return false;
  const { residuals, terms } = accountOf(relation);
  const widest = terms.reduce((most, { bulk }) => Math.max(most, bulk), 0);
  if (residuals.length < SPARE_ROWS || !(Math.sqrt(variance(residuals)) < maxResidual(relation[0].column) * widest))
    return false;
  const tolerance = (row: number): number =>
    terms.reduce((sum, { rounding, precision }) => sum + rounding[row] + precision, 0);
  return residuals.every((residual, row) => Math.abs(residual) <= SLACK * tolerance(row));
}

/**
 * The member that was worked out from the others. Its rounding is in the residuals, so a member that is rounded more
 * coarsely than they are is an input, and then the one whose rounding matches them is the result, as is one whose
 * rounding alone covers them. Failing that, it is the sum of amounts that are never negative, or the only one that
 * can be, as their difference is; or else the one that varies most, whose removal leaves the others least dependent.
 */
export function derivedIn(relation: Relation): Term {
  const { residuals, terms } = accountOf(relation);
  const residual = Math.max(Math.sqrt(variance(residuals)), ...terms.map(({ precision }) => precision));
  const members = terms.map(({ spread, rounding }, at) => ({
    column: relation[at].column,
    spread,
    covers: residuals.every((error, row) => Math.abs(error) <= ROUNDING_COVER * rounding[row]),
    // A rounding error is uniform.
    share: Math.sqrt(dot(rounding, rounding) / rounding.length / 3) / residual,
  }));
  const possible = members.filter(({ share }) => share < ROUNDING_MATCH);
  const matching = possible.filter(
    ({ share, covers }) => share > 1 / ROUNDING_MATCH && (covers || possible.length < members.length),
  );
  const left = [matching, possible].find(({ length }) => length > 0) ?? members;
  const signed = members.filter(({ column: { values } }) => values.some((value) => value < 0));
  const sides = [1, -1].map((sign) => members.filter((_, at) => Math.sign(relation[at].weight) === sign));
  const [lone, ...more] = relation[0].column.source
    ? []
    : signed.length > 0
      ? signed
      : (sides.find(({ length }) => length === 1) ?? []);
  if (more.length === 0 && left.includes(lone) && members.length > 2) return lone.column;
  return left.reduce((widest, member) => (member.spread > (1 - 1e-6) * widest.spread ? member : widest)).column;
}

/** The relation with its weights fitted to all the complete rows, if it holds there. */
export function confirm(near: Relation): Relation | undefined {
  if (near.length < 2) return undefined;
  const members = near.map(({ column }) => column);
  const rows = completeRows(members);
  if (rows.length < members.length + SPARE_ROWS) return undefined;
  let exact: Relation | undefined;
  scanRelations(members, rows, (refitted) => {
    if (refitted.at(-1)?.column === members.at(-1) && holds(refitted)) exact = refitted;
    return false;
  });
  return exact;
}
