import { type Prior, STUDENT_DEGREES } from "@causeflow/numerics";
import type { LocationScale, Recipe } from "./fit.js";

/** Enough for the likelihood to settle to about four decimals. */
const ROUNDS = 30;
/** Keeps the weight of a row that sits on the median finite. */
const LEAST_NOISE = 1e-6;

/** The weighted mean of the leading rows, and their weighted squares about the old location. */
function weigh(
  values: Float64Array,
  rows: number,
  location: number,
  scale: number,
  prior: Prior,
): { centre: number; squares: number } {
  let weight = 0;
  let sum = 0;
  let squares = 0;
  for (let row = 0; row < rows; row++) {
    const noise = (values[row] - location) / scale;
    // Each prior is a mixture of Gaussians, and this the expected precision of a row with such noise.
    let precision = 1;
    if (prior === "laplace") precision = 1 / Math.max(Math.abs(noise), LEAST_NOISE);
    else if (prior === "student-t") precision = (STUDENT_DEGREES + 1) / (STUDENT_DEGREES + noise * noise);
    weight += precision;
    sum += precision * values[row];
    squares += precision * (values[row] - location) ** 2;
  }
  return { centre: sum / weight, squares };
}

/**
 * The likeliest constant location and scale of a standardized column without parents, by EM on its leading rows.
 * The flow trains these two as well, but from some starts Adam leaves them far off, which would swamp CAREFL-M's score.
 */
export function fitRoot(values: Float64Array, trainRows: number, { prior, additive }: Recipe): LocationScale {
  let [location, scale] = [0, 1];
  for (let round = 0; round < ROUNDS; round++) {
    const { centre, squares } = weigh(values, trainRows, location, scale, prior);
    location = centre;
    if (!additive) scale = Math.max(Math.sqrt(squares / trainRows), LEAST_NOISE);
  }
  return {
    location: new Float64Array(values.length).fill(location),
    scale: new Float64Array(values.length).fill(scale),
    residual: values.map((value) => (value - location) / scale),
  };
}
