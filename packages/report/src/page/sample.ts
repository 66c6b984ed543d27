import { InputError } from "@causeflow/core";
import { createRandom, quantile } from "@causeflow/numerics";
import { type Prepared, type PrepareOptions, prepare, prepareOptionsShape } from "@causeflow/prepare";
import { type Column, type Data, toTable } from "@causeflow/read";
import { settingsIn } from "@causeflow/stage";
import { type Findings, unitsOf } from "../explanation/findings.js";
import { presentAscending } from "../plots/axis.js";
import type { PackedColumn } from "./payload.js";

/** Keeps the data in a page near 2.7 MB, unless that would leave too few rows for a fit. */
const MAX_CELLS = 500_000;
const LEAST_ROWS_KEPT = 300;
/** Categories more numerous than this may be subjects or samples, so they are numbered, not named. */
const MAX_NAMED_LEVELS = 12;
/** Below this ratio of spread to size, 32-bit floats would keep fewer than four digits of the spread. */
const BUNCHED = 1e-3;

export interface Sample {
  columns: PackedColumn[];
  rows: number;
  /** The rows that were sampled from. */
  outOf: number;
}

/** Values bunched far from zero, such as 1,000,000.001, keep their digits in 32 bits if measured from their middle. */
function pack(name: string, values: Float64Array): PackedColumn {
  const sorted = presentAscending(values);
  const middle = quantile(sorted, 0.5);
  const offset = quantile(sorted, 0.75) - quantile(sorted, 0.25) < BUNCHED * Math.abs(middle) ? middle : 0;
  const floats = Float32Array.from(values, (value) => value - offset);
  const bytes = Array.from(new Uint8Array(floats.buffer), (byte) => String.fromCharCode(byte));
  return { name, offset, values: btoa(bytes.join("")) };
}

/** Preparation renumbers categories; their names, and their natural order, come from the caller's own cells. */
function packCategories(name: string, codes: Float64Array, sourceRows: number[], source?: Column): PackedColumn {
  const cells = new Map<number, string>();
  for (const [at, code] of codes.entries()) {
    const cell = source?.values[sourceRows[at]];
    if (!Number.isNaN(code))
      cells.set(code, cell === undefined ? `#${code + 1}` : (source?.levels?.[cell] ?? String(cell)));
  }
  const named = cells.size <= MAX_NAMED_LEVELS;
  const collator = new Intl.Collator("en", { numeric: true });
  const levels = [...cells].sort(([, first], [, second]) =>
    named ? Number(first) - Number(second) || collator.compare(first, second) : 0,
  );
  const places = new Map(levels.map(([code], place) => [code, place]));
  return {
    ...pack(
      name,
      codes.map((code) => places.get(code) ?? Number.NaN),
    ),
    levels: levels.map(([, cell], place) => (named ? cell : `#${place + 1}`)),
  };
}

/** Finds, for any row, the row that came `lag` steps before it in its series; -1 if none did. */
function pastFinder({ dataset: { design }, sourceRows }: Prepared): (row: number, lag: number) => number {
  const steps = design?.step ?? design?.fileOrder ?? sourceRows;
  const rows = new Map(Array.from(steps, (step, row) => [step, row]));
  return (row, lag) => (lag === 0 ? row : (rows.get(steps[row] - lag) ?? -1));
}

/**
 * One random sample of rows for the `wanted` nodes, transformed as they were for the search. Only what preparation
 * takes for a variable is sampled, so an identifier is left out even if the graph has it as a node.
 */
export function sampleRows(findings: Findings, wanted: string[], data: Data, mostRows: number): Sample {
  const table = toTable(data);
  const prepared = prepare(table, settingsIn(prepareOptionsShape, findings.attributes.options as PrepareOptions));
  const { dataset, nodes, sourceRows, nodeAttributes } = prepared;
  const sources = new Map(table.columns.map((column) => [column.name, column]));
  const known = new Set([...nodes, ...sources.keys()]);
  const absent = wanted.find((name) => !known.has(findings.timeOf(name).column));
  if (absent !== undefined) {
    throw new InputError(
      `The data has no variable ${JSON.stringify(absent)}. Give --data the table that the graph was found in, read with the same flags.`,
    );
  }
  const variables = new Map(dataset.variables.map((variable) => [variable.name, variable]));
  const count = Math.min(mostRows, Math.max(LEAST_ROWS_KEPT, Math.floor(MAX_CELLS / wanted.length)));
  const sampled = createRandom(0).shuffled(sourceRows.keys()).slice(0, count);
  const before = pastFinder(prepared);
  const columns = wanted.flatMap((name): PackedColumn[] => {
    const { column, lag } = findings.timeOf(name);
    const variable = variables.get(column);
    if (!variable) return [];
    const rows = sampled.map((row) => before(row, lag));
    const values = Float64Array.from(rows, (row) => variable.values[row] ?? Number.NaN);
    if (variable.kind === "categorical") {
      return [
        packCategories(
          name,
          values,
          rows.map((row) => sourceRows[row]),
          sources.get(column),
        ),
      ];
    }
    return [
      { ...pack(name, values), units: unitsOf(nodeAttributes?.get(column)?.transform) ?? findings.unitsOf(name) },
    ];
  });
  return { columns, rows: sampled.length, outOf: dataset.rows };
}
