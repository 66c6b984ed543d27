/** What a preset makes of the points, in their canonical order and units. */
export interface Clustering {
  labels: number[];
  /** The probability of each row's label, where the model has one. */
  probabilities?: number[];
  /** Each mechanism's effect at some causes. */
  curvesAt(causes: Float64Array): Float64Array[];
}
