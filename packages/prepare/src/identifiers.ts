// Numbers that count or name the rows, and measure nothing.

import { extent, gather, present } from "@causeflow/core";
import { quantile, ranks } from "@causeflow/numerics";
import type { Column } from "@causeflow/read";
import { allPresent, allWhole, countDistinct, countPresent, orderMissingLast } from "@causeflow/read";
import { onObserved } from "@causeflow/regression";
import { wordsOf } from "./frame.js";
import { autocorrelation, isKey } from "./noises.js";
import { probesOf, shiftsBy } from "./shifts.js";

const INDEX_NAME = /^(index|idx|row|row.?(names?|number|num)|obs|no\.?|nr\.?|#|sample|subject|patient|participant)$/i;
const EXPORTED_INDEX = /^(unnamed: \d+|\.\.\.\d+|__index_level_\d+__)$/i;
const HOLDER =
  "rec(ord)?|patient|pat|pt|subject|participant|respondent|case|chart|hospital|nhs|account|acct|customer|client|member|" +
  "employee|student|policy|claim|order|invoice|ticket|serial|sample|specimen|file|card|encounter|admission|study|id";
const IDENTIFIER_NAME = new RegExp(
  "(^| )(id|uid|eid|identifier|mrn|ssn|seqn|accession|barcode|permno|gvkey|(tele)?phone|" +
    `(${HOLDER}) ?(id|no|nr|nbr|num|number|#|ref|key|code))$|^(record|chart|account|serial|reference|ref)$`,
);
/** What experiments and tables step through one unit at a time, so that it looks like an index. */
const STEPPED =
  "age|dose|dosage|conc|concentration|temp|temperature|pressure|voltage|speed|distance|depth|height|length|weight|size|duration|maturity|price";
const LARGE =
  "pop|population|volume|vol|count|counts|total|reads|amount|income|salary|revenue|sales|cost|value|area|northing|easting|time|utm";
const STEPPED_NAME = new RegExp(`(^| )(${STEPPED})(?![a-z])`);
const QUANTITY_NAME = new RegExp(`(^| )(${STEPPED}|${LARGE})(?![a-z])|^[xy]$`);

/** Record numbers that were drawn at random collide now and then, and a few subjects come twice. */
const MIN_DISTINCT_SHARE = 0.9;
/** A measurement is seldom recorded to six digits unless it spans more than one power of ten. */
const LEAST_RECORD_NUMBER = 100_000;
/** An end of the range is this share of it, and is thin with this many standard errors fewer values than its share. */
const END_SHARE = 0.1;
const THIN_END = 2.5;
/** A table has a record number or two. More columns like that are readings of one instrument. */
const MAX_UNNAMED = 2;
/** Other columns are compared between this many stretches of an identifier's values. */
const STRETCHES = 6;
/** The least autocorrelation of a column that the rows were sorted or grouped by. */
const SORTED_LIKENESS = 0.5;

/** Whether the values are consecutive whole numbers, in any order. */
export function isCounter(values: Float64Array): boolean {
  const seen = new Set<number>();
  // Most columns fail within a few rows, on a fraction or a repeat.
  if (!values.every((value) => Number.isInteger(value) && seen.size < seen.add(value).size)) return false;
  const [least, most] = extent(values);
  return most - least === values.length - 1;
}

export function hasSteppedName(name: string): boolean {
  return STEPPED_NAME.test(wordsOf(name));
}

export function hasQuantityName(name: string): boolean {
  return QUANTITY_NAME.test(wordsOf(name));
}

export function hasIdentifierName({ name, values }: Column): boolean {
  return (EXPORTED_INDEX.test(name) || IDENTIFIER_NAME.test(wordsOf(name))) && allWhole(values);
}

/** Whole numbers that hardly ever repeat, as any record number is, and many a measurement. */
export function couldNameRows(values: Float64Array): boolean {
  if (!allWhole(values)) return false;
  const { length } = present(values);
  return length > 0 && countDistinct(values) >= MIN_DISTINCT_SHARE * length;
}

function isIndex(column: Column): boolean {
  const { name, values } = column;
  if (hasIdentifierName(column) || INDEX_NAME.test(name)) return couldNameRows(values);
  return isCounter(values) && !hasSteppedName(name);
}

/** Whether values thin out towards an end, as measurements do. Numbers that are given out stop dead. */
function tapers(sorted: Float64Array): boolean {
  const [low, high] = [quantile(sorted, 0.01), quantile(sorted, 0.99)];
  const countNear = (end: number): number =>
    sorted.filter((value) => Math.abs(value - end) < END_SHARE * (high - low)).length;
  const even = END_SHARE * sorted.length;
  return Math.min(countNear(low), countNear(high)) < even - THIN_END * Math.sqrt(even);
}

/** Long numbers of one length, with no rounding, that lie in a narrow band or fill their power of ten evenly. */
function isRecordNumber({ name, values }: Column): boolean {
  if (!allPresent(values, (value) => value >= LEAST_RECORD_NUMBER) || hasQuantityName(name)) return false;
  const sorted = present(values).sort();
  const [least, middle, most] = [sorted[0], sorted[sorted.length >> 1], sorted[sorted.length - 1]];
  if (`${least}`.length !== `${most}`.length || !couldNameRows(values)) return false;
  const isRounded = 3 * sorted.filter((value) => value % 10 === 0).length > sorted.length;
  const isEven = most > 7 * least && middle > 0.4 * most;
  return !isRounded && (most < 2 * least || isEven) && !tapers(sorted);
}

/** Whether the counts put the rows in more orders than a table would number them in, or in two with nothing beside. */
function areRanks(counts: readonly Column[], columns: number): boolean {
  if (counts.length < 2) return false;
  const orders = new Set(counts.map(({ values }) => orderMissingLast(values).join()));
  return orders.size > MAX_UNNAMED || (orders.size > 1 && counts.length === columns);
}

/** The numeric columns that identify rows. In a series, long numbers in a narrow band are levels, such as a population. */
export function findIdentifiers(columns: readonly Column[], isSeries: boolean): Set<Column> {
  const numeric = columns.filter(({ type, values }) => type === "number" && !(values[0] % 1));
  const counts = numeric.filter(isPlainCount);
  const ranked = areRanks(counts, columns.length) ? counts : [];
  const indexes = new Set(numeric.filter((column) => !ranked.includes(column) && isIndex(column)));
  const records = isSeries ? [] : numeric.filter((column) => !indexes.has(column) && isRecordNumber(column));
  const areFew = records.length <= MAX_UNNAMED && 2 * records.length < columns.length;
  return new Set([...indexes, ...(areFew ? records : [])]);
}

/** A count from 0 or 1 under a name that is no identifier's, such as the cycles of a test, gives nobody away. */
export function isPlainCount(column: Column): boolean {
  const { name, values } = column;
  return !hasIdentifierName(column) && !INDEX_NAME.test(name) && isCounter(values) && extent(values)[0] <= 1;
}

/**
 * How many of the `others` go with an identifier. None do where the rows were numbered after they were sorted or
 * grouped: the number then follows from a column, and causes nothing.
 */
export function countFollowers({ values }: Column, others: readonly Column[]): number {
  const order = orderMissingLast(values).subarray(0, countPresent(values));
  const isSortedBy = (column: Column): boolean => {
    const along = gather(column.values, order);
    return (
      autocorrelation(along, 1) > SORTED_LIKENESS &&
      isKey({ kind: column.type === "text" ? "categorical" : "continuous", values: along })
    );
  };
  const stretches = onObserved(values, ranks).map((rank) => Math.floor((STRETCHES * rank) / order.length));
  const followers = shiftsBy(stretches, probesOf(others)).length;
  return followers > 0 && others.some(isSortedBy) ? 0 : followers;
}
