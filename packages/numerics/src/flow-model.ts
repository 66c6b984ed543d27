import type { Random } from "./random.js";
import { logGamma } from "./tails.js";

export type Prior = "laplace" | "gaussian" | "student-t";

/** Heavy enough to shrug off outliers, with a finite variance to spare. */
export const STUDENT_DEGREES = 5;

/** The most knots that a flow is evaluated at: one tile of the kernel. */
export const MAX_KNOTS = 64;

/** An affine flow, as assembly/flow.ts describes it. */
export interface FlowModel {
  readonly subFlows: number;
  readonly units: number;
  /** The cause and any further parents. */
  readonly inputs: number;
  /** True for a flow that shifts and never scales. */
  readonly additive: boolean;
  readonly prior: Prior;
}

/** Where each row lies between two knots: `upperShare` of the way from knot `lower` to the next. */
export interface Interpolation {
  readonly lower: Int32Array;
  readonly upperShare: Float64Array;
}

export interface FlowData {
  /** The inputs, cause first, at each point where the networks are evaluated. */
  readonly points: readonly Float64Array[];
  /** One value for each row. */
  readonly effect: Float64Array;
  /** Given when the points are knots; otherwise they are the rows. */
  readonly interpolation?: Interpolation;
}

export interface FlowTraining {
  /** Adam's learning rate at each full-batch step. */
  readonly rates: readonly number[];
  /** Half of this times the weights' squared norm is added to the mean negative log-likelihood. */
  readonly l2: number;
}

/** At each point: the effect's noise is slope * effect + intercept. */
export interface FlowMap {
  readonly slope: Float64Array;
  readonly intercept: Float64Array;
}

/** The inputs and outputs of each layer of a network. */
export function networkLayers({ inputs, units }: FlowModel): [inputs: number, outputs: number][] {
  return [
    [inputs, units],
    [units, units],
    [units, units],
    [units, 1],
  ];
}

/** Weights in the kernel's order: uniform within 1 / sqrt(fan-in), and the cause's constants N(0, causeSpread^2). */
export function initialWeights(model: FlowModel, random: Random, causeSpread: number): Float32Array {
  const weights: number[] = [];
  const layers = networkLayers(model);
  for (let subFlow = 0; subFlow < model.subFlows; subFlow++) {
    weights.push(causeSpread * random.gaussian(), model.additive ? 0 : causeSpread * random.gaussian());
    for (const [inputs, outputs] of model.additive ? layers : [...layers, ...layers]) {
      const bound = 1 / Math.sqrt(inputs);
      for (let index = 0; index < (inputs + 1) * outputs; index++) weights.push(random.between(-bound, bound));
    }
  }
  return new Float32Array(weights);
}

/** Each point's share of the rows. */
export function pointMasses({ points, effect, interpolation }: FlowData): Float64Array {
  const masses = new Float64Array(points[0].length);
  if (!interpolation) return masses.fill(1 / effect.length);
  interpolation.lower.forEach((knot, row) => {
    masses[knot] += (1 - interpolation.upperShare[row]) / effect.length;
    masses[knot + 1] += interpolation.upperShare[row] / effect.length;
  });
  return masses;
}

/** The negative log-density of each prior at zero. */
export const PRIOR_CONSTANTS: Readonly<Record<Prior, number>> = {
  laplace: Math.LN2,
  gaussian: Math.log(2 * Math.PI) / 2,
  "student-t":
    logGamma(STUDENT_DEGREES / 2) - logGamma((STUDENT_DEGREES + 1) / 2) + Math.log(STUDENT_DEGREES * Math.PI) / 2,
};

export function negativeLogDensity(prior: Prior, noise: number): number {
  if (prior === "laplace") return PRIOR_CONSTANTS[prior] + Math.abs(noise);
  if (prior === "gaussian") return PRIOR_CONSTANTS[prior] + noise ** 2 / 2;
  return PRIOR_CONSTANTS[prior] + ((STUDENT_DEGREES + 1) / 2) * Math.log1p(noise ** 2 / STUDENT_DEGREES);
}
