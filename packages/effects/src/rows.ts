// From the analysed rows back to the caller's.
import { sortOrder } from "@causeflow/numerics";
import type { EffectStudy } from "./study.js";

export interface RowLayout {
  /** For each row of an answer, the row of the caller's table. They differ only if a long table was pivoted. */
  tableRows: Int32Array;
  /** For each row of an answer, the analysed row that stands for it, or -1. */
  analysed: Int32Array;
}

export function layoutOf({ table, columns, sourceRows, notices }: EffectStudy): RowLayout {
  const wanted = new Set(columns);
  const cells = table.columns.filter(({ name }) => wanted.has(name)).map(({ values }) => values);
  if (cells.length < columns.length) return { tableRows: sourceRows.toSorted(), analysed: sortOrder(sourceRows) };
  const analysed = new Int32Array(table.rows).fill(-1);
  for (const [row, source] of sourceRows.entries()) analysed[source] = row;
  if (notices.some(({ code }) => code === "repeated-rows")) {
    const keyOf = (source: number): string => cells.map((values) => values[source]).join();
    const twins = new Map(Array.from(sourceRows, (source, row) => [keyOf(source), row]));
    for (const [source, row] of analysed.entries()) if (row < 0) analysed[source] = twins.get(keyOf(source)) ?? -1;
  }
  return { tableRows: analysed.map((_, row) => row), analysed };
}

/** Values of the analysed rows, on the rows of an answer. */
function laidOut(values: Float64Array, { analysed }: RowLayout): Float64Array {
  return Float64Array.from(analysed, (row) => (row < 0 ? Number.NaN : values[row]));
}

/** Each column as the caller gave it, with texts as their numbers; or as it was analysed, where that cannot be undone. */
export function columnsAsGiven(
  { table, levels, units, positions }: EffectStudy,
  layout: RowLayout,
): (name: string) => Float64Array {
  const columns = new Map(table.columns.map((column) => [column.name, column]));
  return (name) => {
    const [column, { own, asGiven, level }] = [columns.get(name), units[positions.get(name) ?? -1]];
    if (!column || !(asGiven || level) || column.values.length !== layout.analysed.length)
      return laidOut(level?.values ?? own, layout);
    const numbers = new Map(Array.from(levels.get(name)?.texts ?? [], ([number, text]) => [text, number]));
    const { values, levels: texts } = column;
    return texts ? values.map((cell) => numbers.get(texts[cell]) ?? Number.NaN) : values.slice();
  };
}
