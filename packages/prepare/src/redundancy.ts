import { listed, MIN_ROWS, type Notice, noticeAbout, quoted, type Variable } from "@causeflow/core";
import { correlation, countDistinct, countPresent, isFunctionOf, namesOf } from "@causeflow/read";
import { findCopies } from "./copies.js";
import { withDerived } from "./derived.js";
import type { KindedColumn } from "./frame.js";

function without<Item>(items: readonly Item[], dropped: readonly unknown[]): Item[] {
  const gone = new Set(dropped);
  return items.filter((item) => !gone.has(item));
}

function withoutUntestable(columns: readonly KindedColumn[], notices: Notice[]): KindedColumn[] {
  const sparse = columns.filter(({ values }) => countPresent(values) < MIN_ROWS);
  const constant = without(columns, sparse).filter(({ values }) => countDistinct(values, 2) < 2);
  notices.push(
    ...noticeAbout("too-few-values", `Left unlinked, with fewer than ${MIN_ROWS} values`, namesOf(sparse).sort()),
    ...noticeAbout("constant", "Left unlinked, being constant", namesOf(constant).sort()),
  );
  return without(columns, [...sparse, ...constant]);
}

function withoutCopies(columns: readonly KindedColumn[], notices: Notice[]): KindedColumn[] {
  const found = findCopies(columns);
  const groups = new Map<string, string[]>();
  for (const { original, copy } of found) {
    const group = groups.get(original.name) ?? [];
    group.push(copy.name);
    groups.set(original.name, group);
  }
  for (const [original, copies] of groups) {
    const message = `${quoted(original)} is analysed, and stands for its copies in other units or labels, which are left unlinked: ${listed(copies)}.`;
    notices.push({ code: "copy", message, columns: [original, ...copies] });
  }
  return without(
    columns,
    found.map(({ copy }) => copy),
  );
}

/** Whether a covariate leaves nothing of a column: it is constant within each level, or the covariate over again. */
function isDeterminedBy(covariate: Variable, { values }: KindedColumn): boolean {
  if (covariate.kind === "categorical") return isFunctionOf(covariate.values, values);
  // A few rows rule out nearly every column.
  const isNear =
    Math.abs(correlation(covariate.values.subarray(0, 2 * MIN_ROWS), values.subarray(0, 2 * MIN_ROWS))) > 0.999;
  return isNear && Math.abs(correlation(covariate.values, values)) > 1 - 1e-9;
}

function withoutDetermined(
  columns: readonly KindedColumn[],
  context: readonly Variable[],
  notices: Notice[],
): KindedColumn[] {
  const determined = columns.filter((column) => context.some((covariate) => isDeterminedBy(covariate, column)));
  const lead = "Left unlinked, since the columns that are adjusted for determine them";
  notices.push(...noticeAbout("determined", lead, namesOf(determined).sort()));
  return without(columns, determined);
}

/** The columns that carry information of their own. The others would only erase true links. */
export function informativeColumns(
  columns: readonly KindedColumn[],
  context: readonly Variable[],
  measured: ReadonlyMap<string, Float64Array>,
  notices: Notice[],
): KindedColumn[] {
  const testable = withoutDetermined(withoutUntestable(columns, notices), context, notices);
  return withDerived(withoutCopies(testable, notices), measured, notices);
}
