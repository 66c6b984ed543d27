// Numbers that count or name the rows, and measure nothing.
import type { Column } from "@causeflow/read";
import { allPresent, countDistinct, extent, present } from "@causeflow/read";
import { wordsOf } from "./frame.js";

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
/** A table has a record number or two. More columns like that are readings of one instrument. */
const MAX_UNNAMED = 2;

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
  return (EXPORTED_INDEX.test(name) || IDENTIFIER_NAME.test(wordsOf(name))) && allPresent(values, Number.isInteger);
}

/** Whole numbers that hardly ever repeat, as any record number is, and many a measurement. */
export function couldNameRows(values: Float64Array): boolean {
  if (!allPresent(values, Number.isInteger)) return false;
  const { length } = present(values);
  return length > 0 && countDistinct(values) >= MIN_DISTINCT_SHARE * length;
}

function isIndex(column: Column): boolean {
  const { name, values } = column;
  if (hasIdentifierName(column) || INDEX_NAME.test(name)) return couldNameRows(values);
  return isCounter(values) && !hasSteppedName(name);
}

/** Long numbers of one length, with no rounding, that lie in a narrow band or fill their power of ten evenly. */
function isRecordNumber({ name, values }: Column): boolean {
  if (!allPresent(values, (value) => value >= LEAST_RECORD_NUMBER) || hasQuantityName(name)) return false;
  const sorted = present(values).sort();
  const [least, middle, most] = [sorted[0], sorted[sorted.length >> 1], sorted[sorted.length - 1]];
  if (`${least}`.length !== `${most}`.length || !couldNameRows(values)) return false;
  const isRounded = 3 * sorted.filter((value) => value % 10 === 0).length > sorted.length;
  const isEven = most > 7 * least && middle > 0.4 * most;
  return !isRounded && (most < 2 * least || isEven);
}

/** The numeric columns that identify rows. In a series, long numbers in a narrow band are levels, such as a population. */
export function findIdentifiers(columns: readonly Column[], isSeries: boolean): Set<Column> {
  const numeric = columns.filter(({ type, values }) => type === "number" && !(values[0] % 1));
  const indexes = new Set(numeric.filter(isIndex));
  const records = isSeries ? [] : numeric.filter((column) => !indexes.has(column) && isRecordNumber(column));
  const areFew = records.length <= MAX_UNNAMED && 2 * records.length < columns.length;
  return new Set([...indexes, ...(areFew ? records : [])]);
}
