import { gather, type Variable } from "@causeflow/core";
import type { Column } from "@causeflow/read";
import { rowsWhere } from "@causeflow/read";

/** A column with the kind that the statistics will give it. A categorical one does not yet hold codes. */
export interface KindedColumn extends Column, Pick<Variable, "kind" | "counted" | "noiseShare" | "derived" | "held"> {
  /** Set on a column that goes through preparation beside the variables, and is no node. */
  readonly role?: "context" | "condition";
  /** The transform that the values have been through. */
  readonly applied?: string;
  /** True where the values must stay as they are, even if they wander. */
  readonly fixed?: boolean;
}

/** Columns part of the way through preparation, with each row's row in the table. */
export interface Frame {
  columns: KindedColumn[];
  sourceRows: Int32Array;
  /** Where the rows are a series, and in its order: as `Design.step`. */
  steps?: Float64Array;
}

export function takeRows({ columns, sourceRows, steps }: Frame, rows: Int32Array): Frame {
  return {
    columns: columns.map((column) => ({ ...column, values: gather(column.values, rows) })),
    sourceRows: rows.map((row) => sourceRows[row]),
    steps: steps && gather(steps, rows),
  };
}

/** Keeps the rows that pass, and copies nothing if all do. */
export function filterRows(frame: Frame, passes: (row: number) => boolean): Frame {
  const rows = rowsWhere(frame.sourceRows.length, passes);
  return rows.length === frame.sourceRows.length ? frame : takeRows(frame, rows);
}

export function variablesOf({ columns }: Pick<Frame, "columns">): KindedColumn[] {
  return columns.filter(({ role }) => !role);
}

export function withoutEmptyRows(frame: Frame): Frame {
  const variables = variablesOf(frame);
  if (variables.some(({ values }) => !values.includes(Number.NaN))) return frame;
  return filterRows(frame, (row) => variables.some(({ values }) => !Number.isNaN(values[row])));
}

/** By UTF-16 code unit, which no locale changes. */
export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

/** A name in small letters, with a space between its words: "patientID" and "patient_id" are "patient id". */
export function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#%]+/gu, " ")
    .trim();
}

/** A cell as its file wrote it, near enough. */
export function labelOf({ type, levels }: Pick<Column, "type" | "levels">, value: number): string {
  if (type === "date") return new Date(value).toISOString().replace(/(T00:00:00)?\.000Z$/, "");
  return levels?.[value] ?? `${value}`;
}

/** A column's labels in order, and each row's place among them. */
export function labelled(column: Column): { levels: string[]; codes: Float64Array } {
  const distinct = [...new Set(column.values)].filter((value) => !Number.isNaN(value));
  const named = distinct.map((value) => ({ value, name: labelOf(column, value) })).sort(byName);
  const places = new Map(named.map(({ value }, place) => [value, place]));
  return {
    levels: named.map(({ name }) => name),
    codes: column.values.map((value) => places.get(value) ?? Number.NaN),
  };
}
