// Equations that least squares cannot fit, as a parent shares in the child's noise. Their parents act along straight lines.

import type { Random } from "@causeflow/numerics";
import { mean } from "@causeflow/numerics";
import type { Estimate, Surface, Term } from "@causeflow/regression";
import { remaindersOf, samplerOf, termOf } from "@causeflow/regression";
import { EigenvalueDecomposition, Matrix, solve } from "ml-matrix";
import type { Family } from "./family.js";
import { plainTerms } from "./family.js";
import type { FittedMechanism } from "./mechanism.js";
import { observe } from "./mechanism.js";
import type { Remark } from "./remark.js";
import type { Input, MechanismQuestion } from "./structure.js";
import { byInput } from "./structure.js";

/** One parent's part in one equation. */
export interface Part {
  child: number;
  parent: Input;
  term: Term;
  /** The position of the parent among the family's predictors, and of the term's first coefficient. */
  position: number;
  start: number;
  /** The 95% interval of that coefficient. */
  low: number;
  high: number;
}

/** Coefficients are in each child's own units. */
export interface StraightFit extends Estimate {
  parts: Part[];
  remarks: Remark[];
}

/** The terms of the first `count` predictors, as lines. Unordered levels keep an intercept each. */
export function straightTerms({ predictors, rows }: Family, count: number): Term[] {
  return predictors
    .slice(0, count)
    .map((own, at) => termOf({ ...own, shape: own.shape === "levels" ? "levels" : "line" }, at, rows, 1));
}

/** Each set of columns less all that the family holds beside its parents, and the degrees of freedom that they keep. */
export function besideHeld(
  family: Family,
  sets: readonly Float64Array[][],
): { sets: Float64Array[][]; degrees: number } {
  const held = plainTerms(family)
    .slice(family.parents)
    .flatMap(({ columns }) => columns);
  const left = remaindersOf(sets.flat(), held, family.groups);
  return {
    sets: sets.map(({ length }) => left.splice(0, length)),
    degrees: family.rows.length - family.groups.count - held.length,
  };
}

/** A term as a function of its one predictor. */
export function curveOf(
  { term, position }: Pick<Part, "term" | "position">,
  coefficients: Float64Array,
): (value: number) => number {
  const [surface, x] = [term.surface(coefficients.subarray(0, term.columns.length)), new Float64Array(position + 1)];
  return (value) => {
    x[position] = value;
    return surface(x);
  };
}

/** Each part with its own coefficients: the best, or a draw. */
export function drawnParts(
  fits: readonly StraightFit[],
): (random?: Random) => (Part & { coefficients: Float64Array })[] {
  const samplers = fits.map(samplerOf);
  return (random) =>
    fits.flatMap(({ parts, coefficients: best }, at) => {
      const all = random ? samplers[at](random) : best;
      return parts.map((part) => ({ ...part, coefficients: all.subarray(part.start) }));
    });
}

type Drawn = ReturnType<ReturnType<typeof drawnParts>>;

/** Row i has the slopes of the i-th of the `free` on the others. */
function slopesAmong(parts: Drawn, free: readonly number[]): Matrix {
  const slopes = Matrix.zeros(free.length, free.length);
  for (const { child, parent, term, coefficients } of parts) {
    const [row, column] = [free.indexOf(child), parent.lag === 0 ? free.indexOf(parent.variable) : -1];
    if (row >= 0 && column >= 0) slopes.set(row, column, coefficients[0] / term.unit);
  }
  return slopes;
}

/** Whether variables that each move gradually towards their own equation come to rest. */
export function comesToRest(fits: readonly StraightFit[], free: readonly number[]): boolean {
  return new EigenvalueDecomposition(slopesAmong(drawnParts(fits)(), free)).realEigenvalues.every((gain) => gain < 1);
}

/** The child, once it and the other `free` members of its loop are at rest under the question's parents. */
export function straightMechanism(
  family: Family,
  { child, parents, loop }: MechanismQuestion,
  fits: readonly StraightFit[],
): FittedMechanism {
  const free = loop?.free ?? [child];
  const partsFor = drawnParts(fits);
  const surfaceOf = (random?: Random): Surface => {
    const parts = partsFor(random);
    const unit = Matrix.columnVector(free.map((member) => Number(member === child)));
    const gains = solve(Matrix.eye(free.length).sub(slopesAmong(parts, free)).transpose(), unit).to1DArray();
    const curves = parts.flatMap((part) => {
      const [gain, input] = [
        gains[free.indexOf(part.child)],
        parents.findIndex((own) => byInput(own, part.parent) === 0),
      ];
      return gain === undefined || input < 0 ? [] : { gain, input, curve: curveOf(part, part.coefficients) };
    });
    return (x) => curves.reduce((sum, { gain, input, curve }) => sum + gain * (curve(x[input]) || 0), 0);
  };
  const [own, best] = [new Float64Array(family.parents), surfaceOf()];
  const noises = Float64Array.from(family.rows, (row) => family.response[row] - best(observe(family, row, own)));
  const intercept = mean(noises);
  const scale = mean(noises.map((noise) => Math.abs(noise - intercept)));
  return {
    family,
    remarks: fits.flatMap(({ remarks }) => remarks),
    law(random) {
      const surface = random ? surfaceOf(random) : best;
      return {
        counterfactual: (row, x) => family.response[row] + surface(x) - surface(observe(family, row, own)),
        location: (x) => intercept + surface(x),
        scale: () => scale,
      };
    },
  };
}
