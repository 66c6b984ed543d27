// Whether the slope of a link differs between a group and its baseline.

import { gather, MIN_ROWS } from "@causeflow/core";
import { withPanels } from "@causeflow/numerics";
import { energyOf, Fit, times } from "@causeflow/regression";
import { deviateOf } from "../significance.js";
import { Adjustment } from "./adjustment.js";
import type { Comparison } from "./comparison.js";
import type { Discount } from "./dependence.js";
import type { Equation } from "./equation.js";

/** Bounds how far one row's leverage can raise its weight in the variance. */
const LEAST_UNLEVERED = 0.1;

export interface SlopeChange {
  before: number;
  after: number;
  deviate: number;
}

interface Slope {
  slope: number;
  /** The slope of what the shared curves leave, which is the one compared. */
  beyondCurves: number;
  variance: number;
  freedom: number;
  /** The cause's own sum of squares, and the variance of the noise. */
  energy: number;
  noise: number;
}

function productOf(a: Float64Array, b: Float64Array): number {
  return a.reduce((sum, value, row) => sum + value * b[row], 0);
}

/** Each cause's slope in some rows, by Frisch and Waugh's theorem. It writes those rows' `scores`. */
function slopesIn(
  all: Int32Array,
  { target, causes, past }: Equation,
  straightened: Float64Array,
  scores?: Float64Array[],
): (Slope | undefined)[] {
  const rows = all.filter((row) => !Number.isNaN(straightened[row]));
  if (rows.length < MIN_ROWS + causes.length + past.length) return [];
  const [raw, response, ...columns] = [target.values, straightened, ...causes, ...past].map((each) =>
    gather(each, rows),
  );
  const leftOf = (values: Float64Array, others: Float64Array[]): Float64Array =>
    withPanels(() =>
      Fit.of(values)
        .with([{ columns: others }])
        .residuals(),
    );
  const errors = leftOf(response, columns);
  const freedom = (rows.length - columns.length - 1) * (1 - target.spent);
  return causes.map((_, at) => {
    const own = leftOf(columns[at], columns.toSpliced(at, 1));
    const energy = energyOf(own);
    if (!(energy > 1e-8 * energyOf(columns[at]))) return undefined;
    const terms = own.map((value, row) => (value * errors[row]) / Math.max(LEAST_UNLEVERED, 1 - value ** 2 / energy));
    if (scores)
      for (const [place, row] of rows.entries()) scores[at][row] = terms[place] / Math.sqrt(energy / rows.length);
    const noise = energyOf(errors) / freedom;
    return {
      slope: productOf(own, raw) / energy,
      beyondCurves: productOf(own, response) / energy,
      // The larger of the sandwich variance and the classical one, as each fails where the other holds.
      variance: Math.max((energyOf(terms) * rows.length) / energy / freedom, noise) / energy,
      // A slope that a few rows carry has as few degrees of freedom (Bell and McCaffrey, 2002).
      freedom: Math.min(freedom, energy ** 2 / energyOf(times(own, own))),
      energy,
      noise,
    };
  });
}

function deviateBetween(before: Slope, after: Slope, { inflation, freedom }: Discount): number {
  // A small group of rare counts can seem to have no noise at all.
  const [early, late] = [before.variance, Math.max(after.variance, before.noise / after.energy)];
  const satterthwaite = (early + late) ** 2 / (early ** 2 / before.freedom + late ** 2 / after.freedom);
  const t = (after.beyondCurves - before.beyondCurves) / Math.sqrt(inflation * (early + late));
  return deviateOf(t, Math.min(satterthwaite, freedom));
}

/** For each cause, and each of the `compared` groups. */
export function slopeChanges(
  { groups, dependence }: Comparison,
  equation: Equation,
  compared: readonly number[],
): (SlopeChange | undefined)[][] {
  const { target, causes, past, bends } = equation;
  if (causes.length === 0 || compared.length === 0) return causes.map(() => []);
  const straightened = new Adjustment(groups, [...causes, ...past, ...bends], target.values).of(target).values;
  const scores = causes.map(() => new Float64Array(straightened.length));
  const baseline = slopesIn(groups.rowsOf[0], equation, straightened, scores);
  const restOf = (group: number): Int32Array =>
    Int32Array.from(groups.codes.keys()).filter((row) => groups.codes[row] !== group);
  const pairs = compared.map((group) => [
    groups.hasBaseline ? baseline : slopesIn(restOf(group), equation, straightened),
    slopesIn(groups.rowsOf[group], equation, straightened, scores),
  ]);
  return scores.map((own, at) => {
    const discount = dependence.of(() => own);
    return pairs.map(
      ([{ [at]: before }, { [at]: after }]) =>
        before &&
        after && { before: before.slope, after: after.slope, deviate: deviateBetween(before, after, discount) },
    );
  });
}
