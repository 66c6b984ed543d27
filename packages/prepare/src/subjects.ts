// Tables that stack several series: a column names each row's subject or ticker, and no subject has a date twice.

import { gather } from "@causeflow/core";
import { sortOrder } from "@causeflow/numerics";
import type { Column } from "@causeflow/read";
import { allWhole, countDistinct, orderMissingLast } from "@causeflow/read";
import { byName, wordsOf } from "./frame.js";
import { hasIdentifierName } from "./identifiers.js";

/** In a plain panel, this share of a subject's rows follow on the table's very next date. */
const MIN_ADJACENT_SHARE = 0.75;
/** A column with more blanks than this labels some rows, and does not say whose each is. */
const MAX_BLANK_SHARE = 0.1;

const SUBJECT_NAME =
  /(^| )(subject|subj|patient|participant|person|individual|unit|entity|firm|company|country|state|region|city|store|site|station|animal|mouse|ticker|symbol|code|series)$/;

/** The rows by subject, and within each from oldest to newest. */
export function bySubjectAndTime(rows: Int32Array, times: Float64Array, subjects?: Float64Array): Int32Array {
  const dated = orderMissingLast(gather(times, rows)).map((at) => rows[at]);
  return subjects ? sortOrder(gather(subjects, dated)).map((at) => dated[at]) : dated;
}

/** Of rows in that order, the first that has the subject and the time of the one before. */
export function firstRepeat(sorted: Int32Array, times: Float64Array, subjects?: Float64Array): number | undefined {
  return sorted.find(
    (row, at) => times[row] === times[sorted[at - 1]] && subjects?.[row] === subjects?.[sorted[at - 1]],
  );
}

function isNamedSubject(column: Column): boolean {
  return SUBJECT_NAME.test(wordsOf(column.name)) || hasIdentifierName(column);
}

/** The column that plainly names the subjects, each of which has `leastRows` or more on average. */
export function findSubjects(
  columns: readonly Column[],
  all: Int32Array,
  times: Float64Array,
  leastRows: number,
): Column | undefined {
  const dates = [...new Set(gather(times, all))].sort((a, b) => a - b);
  const places = new Map(dates.map((time, place) => [time, place]));
  const isKey = ({ values }: Column): boolean => {
    const rows = all.filter((row) => !Number.isNaN(values[row]));
    if (all.length - rows.length > MAX_BLANK_SHARE * all.length) return false;
    const most = Math.floor(rows.length / leastRows);
    const count = countDistinct(values, most + 1);
    if (count < 2 || count > most || count * dates.length < rows.length) return false;
    const sorted = bySubjectAndTime(rows, times, values);
    if (firstRepeat(sorted, times, values) !== undefined) return false;
    const placeAt = (at: number): number => places.get(times[sorted[at]]) ?? Number.NaN;
    const adjacent = sorted.filter(
      (row, at) => values[row] === values[sorted[at - 1]] && placeAt(at) === placeAt(at - 1) + 1,
    );
    // Stacked downloads may each have their own calendar, and then their length tells.
    return adjacent.length >= MIN_ADJACENT_SHARE * (rows.length - count) || rows.length >= count * leastRows ** 2;
  };
  // A dose or a price may differ between all subjects too, so numbers must say in their name that they are labels.
  // Of a ticker and its company, the shorter makes the better names.
  return columns
    .filter((column) => column.type === "text" || (allWhole(column.values) && isNamedSubject(column)))
    .sort(
      (a, b) =>
        Number(isNamedSubject(b)) - Number(isNamedSubject(a)) ||
        (a.levels?.join().length ?? 0) - (b.levels?.join().length ?? 0) ||
        byName(a, b),
    )
    .find(isKey);
}
