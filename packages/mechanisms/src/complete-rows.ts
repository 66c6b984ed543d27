import { gather, InputError, rowsWithAll, sequence } from "@causeflow/core";
import { argumentColumn } from "@causeflow/read";

/** A column of numbers, in which null, undefined and NaN are missing. */
export type NumberColumn = ArrayLike<number | null | undefined>;

/** The named columns, whole and at the rows where none is missing, and which rows those are. */
export function completeRows(named: [name: string, column: NumberColumn][]): {
  all: Float64Array[];
  columns: Float64Array[];
  kept: number[];
} {
  const columns = named.map(([name, cells]) => {
    const { values, levels } = argumentColumn(name, cells, named[0][1]?.length);
    if (levels) throw new InputError(`${name} holds labels such as ${JSON.stringify(levels[0])}. Give it numbers.`);
    return values;
  });
  const kept = rowsWithAll(columns, sequence(columns[0].length));
  return { all: columns, columns: columns.map((column) => gather(column, kept)), kept: [...kept] };
}
