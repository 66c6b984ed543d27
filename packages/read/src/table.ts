import type { Notice } from "@causeflow/core";
import { listed } from "@causeflow/core";
import type { Depths } from "./depth.js";

/** FRED-MD's codes 1 to 7. "returns" are differences of logarithms. */
export const DECLARED_TRANSFORMS = [
  "none",
  "differences",
  "second-differences",
  "log",
  "returns",
  "return-differences",
  "growth-differences",
] as const;

export interface Column {
  readonly name: string;
  readonly type: "number" | "text" | "date";
  /** Numbers, positions in `levels`, or milliseconds since 1970. NaN marks a missing cell. */
  readonly values: Float64Array;
  /** The distinct texts of a text column. */
  readonly levels?: readonly string[];
  /** True for seconds that were written as a clock shows them, and so may be times of day. */
  readonly isClock?: boolean;
  /** True for a column of a sample sheet or of `obs`, which describes the samples and is never normalized. */
  readonly fromSampleSheet?: boolean;
  /** The transform that the file declares for it: one of `DECLARED_TRANSFORMS`. */
  readonly transform?: string;
  /** Why the column cannot be analysed, naming the cells. */
  readonly fault?: string;
}

/** Typed columns of equal length, in their source's order. */
export class Table {
  readonly rows: number;

  constructor(
    readonly columns: readonly Column[],
    /** What was skipped or assumed while reading. */
    readonly notices: readonly Notice[] = [],
    readonly rowNames?: readonly string[],
    /** True if the file held its variables in rows. */
    readonly transposed = false,
    /** Over all of a count matrix's genes, those that were not kept too. */
    readonly depth?: Depths,
    /** Names that stand for other columns: a repeated gene symbol for each of its genes, a dropped gene for none. */
    readonly aliases: ReadonlyMap<string, string[]> = new Map(),
  ) {
    this.rows = columns[0]?.values.length ?? rowNames?.length ?? 0;
  }

  /** A copy with some parts replaced. */
  with(changes: Partial<Omit<Table, "rows" | "with">>): Table {
    const { columns, notices, rowNames, transposed, depth, aliases } = { ...this, ...changes };
    return new Table(columns, notices, rowNames, transposed, depth, aliases);
  }
}

export function namesOf(columns: readonly { name: string }[]): string[] {
  return columns.map(({ name }) => name);
}

export function faultsOf(columns: readonly Column[]): string[] {
  return [...new Set(columns.flatMap(({ fault }) => fault ?? []))];
}

export function repeatedNames(names: readonly string[]): Set<string> {
  const seen = new Set<string>();
  const repeated = new Set<string>();
  for (const name of names) (seen.has(name) ? repeated : seen).add(name);
  return repeated;
}

/** Marks the columns that share a name as faulty. */
export function markDuplicates(columns: readonly Column[]): Column[] {
  const repeated = repeatedNames(namesOf(columns));
  const fault = `Duplicate names: ${listed([...repeated])}. Give each variable its own name, or leave them out with --exclude.`;
  return columns.map((column) => (repeated.has(column.name) ? { ...column, fault } : column));
}
