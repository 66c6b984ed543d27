// The columns of a graph that the search would not have analysed as they are.

import type { Variable } from "@causeflow/core";
import { gather, InputError, listed } from "@causeflow/core";
import type { Prepared, PreparedColumns, PrepareOptions } from "@causeflow/prepare";
import { prepareColumns } from "@causeflow/prepare";
import type { Table } from "@causeflow/read";

/** The search sets copies and exact totals aside, but a caller's graph may run through them. */
export function withEveryColumn(
  table: Table,
  prepared: Prepared,
  columns: string[],
  options: PrepareOptions,
): Prepared {
  const { dataset, sourceRows, nodes } = prepared;
  const [offered, analysed] = [new Set(nodes), new Set(dataset.variables.map(({ name }) => name))];
  const unusable = columns.filter((name) => !offered.has(name));
  if (unusable.length > 0) {
    throw new InputError(
      `The graph has ${listed(unusable)}, which the analysis leaves out as covariates, conditions, dates or identifiers.`,
    );
  }
  if (columns.every((name) => analysed.has(name))) return prepared;
  const whole = prepareColumns(table, columns, options);
  const order = orderIn(whole, sourceRows);
  const rest = whole.variables
    .filter(({ name }) => !analysed.has(name))
    .map((variable): Variable => ({ ...variable, values: gather(variable.values, order) }));
  return { ...prepared, dataset: { ...dataset, variables: [...dataset.variables, ...rest] } };
}

/** The place in `whole` of each of these rows of the table. */
function orderIn(whole: PreparedColumns, sourceRows: Int32Array): Int32Array {
  const rows = new Map(Array.from(whole.sourceRows, (source, row) => [source, row]));
  return sourceRows.map((source) => rows.get(source) ?? -1);
}

/** The columns that a long table was pivoted into, before any transform, on the analysed rows. */
export function pivotedValues(
  table: Table,
  { sourceRows }: Prepared,
  columns: string[],
  options: PrepareOptions,
): (name: string) => Float64Array {
  let whole: PreparedColumns | undefined;
  return (name) => {
    whole ??= prepareColumns(table, columns, { ...options, transform: "none", lags: 0 });
    return gather(whole.variables[columns.indexOf(name)].values, orderIn(whole, sourceRows));
  };
}
