/** What each model draws, before its arrows become a graph. */
export interface Sample {
  columns: Record<string, Float64Array>;
  arrows: [cause: string, effect: string][];
  labels?: number[];
}
