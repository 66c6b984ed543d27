// Limited-memory BFGS with a backtracking line search (Nocedal and Wright, Algorithm 7.5).
import { dot } from "@causeflow/numerics";

export interface Evaluation {
  value: number;
  gradient: Float64Array;
}

interface Move {
  step: Float64Array;
  /** The change in the gradient over the step. */
  change: Float64Array;
  curvature: number;
}

const MEMORY = 20;
/** A step must gain this share of what the slope promises. */
const ARMIJO = 1e-4;
const MAX_HALVINGS = 30;
/** Objectives here are log probabilities, for which such a gain is nothing. */
const TOLERANCE = 1e-5;

const plus = (a: Float64Array, weight: number, b: Float64Array): Float64Array =>
  a.map((value, at) => value + weight * b[at]);

/** The gradient times the inverse Hessian that the moves, latest first, imply. */
function precondition(gradient: Float64Array, moves: Move[]): Float64Array {
  let direction = gradient;
  const weights = moves.map(({ step, change, curvature }) => {
    const weight = dot(step, direction) / curvature;
    direction = plus(direction, -weight, change);
    return weight;
  });
  const [latest] = moves;
  const scale = latest ? latest.curvature / dot(latest.change, latest.change) : 1 / (1 + Math.hypot(...gradient));
  return moves.reduceRight<Float64Array>(
    (result, { step, change, curvature }, at) => plus(result, weights[at] - dot(change, result) / curvature, step),
    direction.map((value) => scale * value),
  );
}

export function minimize(
  objective: (point: Float64Array) => Evaluation,
  start: Float64Array,
  steps: number,
): { point: Float64Array; value: number } {
  let here = { point: start, ...objective(start) };
  let moves: Move[] = [];
  for (let done = 0; done < steps; done++) {
    const direction = precondition(here.gradient, moves);
    const slope = dot(direction, here.gradient);
    let next: typeof here | undefined;
    for (let halvings = 0; halvings < MAX_HALVINGS && !next; halvings++) {
      const point = plus(here.point, -(2 ** -halvings), direction);
      const trial = objective(point);
      if (trial.value <= here.value - ARMIJO * 2 ** -halvings * slope) next = { point, ...trial };
    }
    if (!next || here.value - next.value < TOLERANCE) break;
    const [step, change] = [plus(next.point, -1, here.point), plus(next.gradient, -1, here.gradient)];
    const curvature = dot(step, change);
    if (curvature > 0) moves = [{ step, change, curvature }, ...moves.slice(0, MEMORY - 1)];
    here = next;
  }
  return here;
}
