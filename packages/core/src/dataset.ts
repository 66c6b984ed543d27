import { gather } from "./rows.js";

/** One column as the statistics see it. */
export interface Variable {
  readonly name: string;
  /** Counts and other ordered numbers are continuous; text, booleans and unordered codes are categorical. */
  readonly kind: "continuous" | "categorical";
  /** NaN marks a missing cell. A categorical variable holds the codes 0, 1, 2... */
  readonly values: Float64Array;
  /** Set on a lagged copy: the column that it was made from, and how many steps back it is. */
  readonly column?: string;
  readonly lag?: number;
  /** True where the values come from counting, as in sequencing, and so are noisy readings of the quantity. */
  readonly counted?: boolean;
  /** Of a counted variable's variance, the share that counting alone would give. */
  readonly noiseShare?: number;
  /** Set on an exact total or ratio. */
  readonly derived?: Derivation;
  /** True where one reading stands in every row of its period, as a month's does among days. */
  readonly held?: boolean;
}

export interface Derivation {
  /** The variables that it was worked out from. */
  readonly parts: readonly string[];
  /** The variables that go with the parts themselves, and so are no effects of it. */
  readonly bypassing: readonly string[];
}

/** A cause of the variables that is accounted for, and is never a node: a known covariate, or a hidden factor. */
export interface ContextVariable extends Variable {
  readonly role: "context" | "factor";
}

/** The experimental condition of each row. */
export interface Conditions {
  /** The column that named them. */
  readonly name: string;
  readonly levels: readonly string[];
  /** Each row's position in `levels`. */
  readonly codes: Float64Array;
}

/** How the rows came about. Each array has a value for each row, and is permuted with them. */
export interface Design {
  /** Milliseconds since 1970. */
  readonly time?: Float64Array;
  /** Whole numbers in time order. Two rows are k steps apart in one unbroken series if theirs differ by k. */
  readonly step?: Float64Array;
  /** Where rows come at uneven times: the time since the row before, in usual steps. */
  readonly span?: Float64Array;
  /** The subject's code, in a panel. */
  readonly series?: Float64Array;
  readonly condition?: Conditions;
  /** The row's place in the file, for undated rows that may yet prove to be a series. */
  readonly fileOrder?: Float64Array;
}

/** The immutable input of every task, with its rows in canonical order. */
export interface Dataset {
  readonly rows: number;
  readonly variables: readonly Variable[];
  readonly context?: readonly ContextVariable[];
  readonly design?: Design;
  /** Degrees of freedom that were already fitted out of every variable, such as one mean for each batch. */
  readonly spentDegrees?: number;
  /** True where the user asked to adjust for an index of the variables, and so vouched for a factor behind them. */
  readonly hasFactor?: boolean;
}

/** The fewest complete rows on which a test or a fit is attempted. */
export const MIN_ROWS = 20;

/** A data set as plain JSON, with null in place of each array of row values, and those arrays in order. */
export interface PackedDataset {
  outline: string;
  columns: Float64Array[];
}

export function packDataset(dataset: Dataset): PackedDataset {
  const columns: Float64Array[] = [];
  const outline = JSON.stringify(dataset, (_, value) => {
    if (!(value instanceof Float64Array)) return value;
    columns.push(value);
    return null;
  });
  return { outline, columns };
}

export function unpackDataset({ outline, columns }: PackedDataset): Dataset {
  let next = 0;
  return JSON.parse(outline, (_, value) => (value === null ? columns[next++] : value));
}

/** These rows, in this order, of the variables, the context and the design alike. */
export function gatherRows(dataset: Dataset, rows: ArrayLike<number>): Dataset {
  const { outline, columns } = packDataset({ ...dataset, rows: rows.length });
  return unpackDataset({ outline, columns: columns.map((column) => gather(column, rows)) });
}

export const hasFactors = ({ context }: Dataset): boolean => Boolean(context?.some(({ role }) => role === "factor"));

/** Hidden factors leave partial correlations of about 0.03 behind, which is what chance gives on this many rows. */
export const TELLING_ROWS = 1250;
