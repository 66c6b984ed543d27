// The slopes of a loop by maximum likelihood, for independent noises (as in Lacerda et al., 2008, with the arrows known).
// They are told apart by causes from outside that reach only some members, and by noise that is not Gaussian.
import { dot, mean, standardize, subtract, variance } from "@causeflow/numerics";
import { marginOf, startsOf } from "@causeflow/regression";
import { EigenvalueDecomposition, inverse, Matrix, solve } from "ml-matrix";
import type { Family } from "./family.js";
import type { Part, StraightFit } from "./straight.js";
import { besideHeld, straightTerms } from "./straight.js";
import type { FamilyQuestion, Input } from "./structure.js";
import { byInput, distinctInputs, now } from "./structure.js";

const SCORING_STEPS = 40;
/** In standard deviations of the variables: no slope moves further in one step, and a fit ends below the second. */
const [LONGEST_STEP, SHORTEST_STEP] = [0.2, 1e-5];
/** A noise counts as Gaussian unless this chi-square of two degrees, which chance passes once in 10,000, says otherwise. */
const SHAPE_LEVEL = 18.4;
/** Keeps the information invertible along what the data cannot tell. */
const LEAST_INFORMATION = 1e-4;
/** In standard deviations: a slope with a larger standard error is not known at all. */
const MAX_ERROR = 0.3;

/** Functions of a standardized noise, with their derivatives: its line, and bounded forms of its tails and its skew. */
const SHAPES: [(noise: number) => number, (noise: number) => number][] = [
  [(noise) => noise, () => 1],
  [Math.tanh, (noise) => 1 - Math.tanh(noise) ** 2],
  [(noise) => Math.exp(-(noise ** 2) / 2), (noise) => -noise * Math.exp(-(noise ** 2) / 2)],
];

/** Minus the slope of the noise's log density in each row, by score matching (Hyvärinen, 2005). */
function scoreOf(noise: Float64Array): Float64Array {
  const [standard, deviation] = [standardize(noise), Math.sqrt(variance(noise)) || 1];
  const bases = SHAPES.map(([shape]) => standard.map(shape)).map((values) => {
    const center = mean(values);
    return values.map((value) => value - center);
  });
  const slopes = Matrix.columnVector(SHAPES.map(([, slope]) => mean(standard.map(slope))));
  const weights = solve(new Matrix(bases.map((a) => bases.map((b) => dot(a, b) / noise.length))), slopes, true);
  const isShaped = noise.length * (weights.dot(slopes) - 1) > SHAPE_LEVEL;
  const score = new Float64Array(noise.length);
  for (const [at, basis] of bases.entries())
    subtract(score, -(isShaped ? weights.get(at, 0) : Number(at === 0)) / deviation, basis);
  return score;
}

/** One slope to be found: of a member on a column, which may be another member's. */
interface Unknown {
  member: number;
  column: Float64Array;
  other: number;
}

/** The gradient of the likelihood and its Fisher information, with the noises' scales profiled out. */
function scoring(responses: Float64Array[], unknowns: Unknown[], slopes: Float64Array): [Matrix, Matrix] {
  const [noises, system] = [responses.map((values) => values.slice()), Matrix.eye(responses.length)];
  for (const [at, { member, column, other }] of unknowns.entries()) {
    subtract(noises[member], slopes[at], column);
    if (other >= 0) system.set(member, other, -slopes[at]);
  }
  const [mixing, scores, rows] = [inverse(system, true), noises.map(scoreOf), noises[0].length];
  const reach = ({ other }: Unknown, member: number): number => (other < 0 ? 0 : mixing.get(other, member));
  // Each column without what comes round to it from the member's own noise.
  const apart = unknowns.map((own) =>
    own.column.map((value, row) => value - reach(own, own.member) * noises[own.member][row]),
  );
  const precisions = scores.map((score) => dot(score, score) / rows);
  const information = unknowns.map((a, i) =>
    unknowns.map((b, j) =>
      a.member === b.member
        ? precisions[a.member] * dot(apart[i], apart[j])
        : rows * reach(a, b.member) * reach(b, a.member),
    ),
  );
  const gradient = Matrix.columnVector(unknowns.map(({ member }, at) => dot(scores[member], apart[at])));
  return [gradient, new Matrix(information)];
}

/** The inverse, with a vast variance along all that the information leaves open. */
function covarianceFrom(information: Matrix): Matrix {
  const { realEigenvalues, eigenvectorMatrix: vectors } = new EigenvalueDecomposition(information, {
    assumeSymmetric: true,
  });
  const variances = realEigenvalues.map((value) => 1 / Math.max(LEAST_INFORMATION, value));
  return vectors.mmul(Matrix.diag(variances)).mmul(vectors.transpose());
}

/** Every member and every parent of one, as the parents of one family, so that all equations have the same rows. */
export function wholeLoop(members: readonly FamilyQuestion[]): FamilyQuestion {
  const parents = distinctInputs(members.flatMap((member) => member.parents));
  return { ...members[0], parents, partners: members.flatMap(({ partners }) => partners), instrumented: [] };
}

/** `family` is that of `wholeLoop(members)`. */
export function fitLoop(family: Family, members: readonly FamilyQuestion[]): StraightFit {
  const inputs = wholeLoop(members).parents;
  const terms = straightTerms(family, inputs.length);
  const { sets, degrees } = besideHeld(
    family,
    terms.map(({ columns }) => columns),
  );
  const positionOf = (input: Input): number => inputs.findIndex((own) => byInput(own, input) === 0);
  const [variables, own] = [members.map(({ child }) => child), members.map(({ child }) => positionOf(now(child)))];
  const places = members.flatMap(({ parents }, member) =>
    parents.map((parent) => ({ member, parent, position: positionOf(parent) })),
  );
  const unknowns = places.flatMap(({ member, position }) =>
    sets[position].map((column) => ({ member, column, other: own.indexOf(position) })),
  );
  const responses = own.map((position) => sets[position][0]);

  // From no loop at all, the steps lead to the solution that comes to rest, and not to its inverse.
  const slopes = new Float64Array(unknowns.length);
  let information!: Matrix;
  for (let step = 0, length = Infinity; step < SCORING_STEPS && length > SHORTEST_STEP; step++) {
    let gradient: Matrix;
    [gradient, information] = scoring(responses, unknowns, slopes);
    const damped = Matrix.eye(unknowns.length)
      .mul(degrees / 2 ** step + 1)
      .add(information);
    const move = covarianceFrom(damped).mmul(gradient);
    length = move.clone().abs().max();
    subtract(slopes, -Math.min(1, LONGEST_STEP / length), Float64Array.from(move.to1DArray()));
  }
  const standard = covarianceFrom(information);
  const isOpen = unknowns.some(({ other }, at) => other >= 0 && !(standard.get(at, at) < MAX_ERROR ** 2));
  const units = unknowns.map(({ member }) => terms[own[member]].unit);
  const [coefficients, covariance] = [
    slopes.map((slope, at) => slope * units[at]),
    standard.mulRowVector(units).mulColumnVector(units),
  ];
  const starts = startsOf(places.map(({ position }) => terms[position]));
  const parts = places.map(({ member, parent, position }, at): Part => {
    const start = starts[at];
    const margin = isOpen
      ? Infinity
      : start < coefficients.length
        ? marginOf(covariance.get(start, start), degrees)
        : 0;
    return {
      child: variables[member],
      parent,
      position,
      term: terms[position],
      start,
      low: coefficients[start] - margin,
      high: coefficients[start] + margin,
    };
  });
  return {
    coefficients,
    covariance,
    parts,
    remarks: isOpen ? [{ code: "open-loop", variables, unbounded: true }] : [],
  };
}
