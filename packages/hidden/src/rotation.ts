// Any rotation of the factors fits equally well. In the one where most loadings are zero, a market and its sectors come
// apart. The criterion is a concave component loss (Jennrich, 2004).
import { dot, principalAxes, type Random } from "@causeflow/numerics";
import { blend } from "./linear-model.js";

const ANGLES = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 48);
const SWEEPS = 3;
/** Loadings below about the root of this are as good as zero. */
const FLAT = 0.003;
/** About one start in six finds the best rotation. Many factors get fewer: starts times pairs stays within the budget. */
const MOST_STARTS = 30;
const START_BUDGET = 450;

/** An even sample of this many loadings shows the best angle as well as all would. */
const TELLING_LOADINGS = 500;

const lossOf = (loading: number): number => Math.sqrt(Math.sqrt(loading * loading + FLAT));

function bestAngle(first: Float64Array, second: Float64Array, counted: number): number {
  const stride = Math.ceil(counted / TELLING_LOADINGS);
  const losses = ANGLES.map((angle) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    let loss = 0;
    for (let at = 0; at < counted; at += stride) {
      loss += lossOf(cos * first[at] + sin * second[at]) + lossOf(cos * second[at] - sin * first[at]);
    }
    return loss;
  });
  return ANGLES[losses.indexOf(Math.min(...losses))] ?? 0;
}

function turnEachPair(
  factors: readonly Float64Array[],
  angleOf: (first: Float64Array, second: Float64Array) => number,
): Float64Array[] {
  const turned = [...factors];
  for (let g = 1; g < turned.length; g++) {
    for (let f = 0; f < g; f++) {
      const pair = [turned[f], turned[g]];
      const angle = angleOf(pair[0], pair[1]);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      [turned[f], turned[g]] = [blend([cos, sin], pair), blend([-sin, cos], pair)];
    }
  }
  return turned;
}

/** The nearest sparse rotation of the factors' loadings. Entries past the first `counted` only turn along. */
export function sparser(loadings: readonly Float64Array[], counted = loadings[0]?.length): Float64Array[] {
  let rotated = [...loadings];
  for (let sweep = 0; sweep < SWEEPS; sweep++) rotated = turnEachPair(rotated, (a, b) => bestAngle(a, b, counted));
  return rotated;
}

/** The best of `sparser` from many starts. */
export function sparsest(
  loadings: readonly Float64Array[],
  random: Random,
  counted = loadings[0]?.length,
): Float64Array[] {
  const pairs = (loadings.length * (loadings.length - 1)) / 2;
  const starts = pairs > 1 ? Math.min(MOST_STARTS, Math.ceil(START_BUDGET / pairs)) : 1;
  const rivals = Array.from({ length: starts }, (_, start) =>
    sparser(start === 0 ? loadings : turnEachPair(loadings, () => random.between(0, Math.PI)), counted),
  );
  const losses = rivals.map((rival) =>
    rival.reduce((sum, own) => own.subarray(0, counted).reduce((more, loading) => more + lossOf(loading), sum), 0),
  );
  return rivals[losses.indexOf(Math.min(...losses))] ?? rivals[0];
}

/** The rotation in which the first `counted` loadings are uncorrelated; the strongest factor first. */
export function uncorrelated(loadings: readonly Float64Array[], counted: number): Float64Array[] {
  const { length } = loadings;
  if (length < 2) return [...loadings];
  const products = loadings.flatMap((a) => loadings.map((b) => dot(a.subarray(0, counted), b)));
  return principalAxes(new Float64Array(products), length, length).map(({ direction }) => blend(direction, loadings));
}

/** What is left of the factors without the one in this direction among them. */
export function withoutDirection(factors: readonly Float64Array[], direction: Float64Array): Float64Array[] {
  const { length } = factors;
  const rest = [...direction].flatMap((a, f) =>
    [...direction].map((b, g) => Number(f === g) - (a * b) / dot(direction, direction)),
  );
  return principalAxes(new Float64Array(rest), length, length - 1).map((axis) => blend(axis.direction, factors));
}
