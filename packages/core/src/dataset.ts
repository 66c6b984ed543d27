/** One column as the statistics see it. */
export interface Variable {
  readonly name: string;
  /** Counts and other ordered numbers are continuous; text, booleans and few-valued columns are categorical. */
  readonly kind: "continuous" | "categorical";
  /** NaN marks a missing cell. A categorical variable holds the codes 0, 1, 2... */
  readonly values: Float64Array;
}

/** The immutable input of every task: variables in name order, rows in canonical order. */
export interface Dataset {
  readonly rows: number;
  readonly variables: readonly Variable[];
}

/** The fewest complete rows on which a test or a fit is attempted. */
export const MIN_ROWS = 20;
