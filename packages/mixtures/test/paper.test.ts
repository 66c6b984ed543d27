import { createRandom, standardize } from "@causeflow/numerics";
import { simulate } from "@causeflow/simulation";
import fc from "fast-check";
import { determinant, inverse, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { latentObjective } from "../src/paper/latent-model.js";
import { minimize } from "../src/paper/minimize.js";
import { NETWORK_SIZE } from "../src/paper/network.js";
import { fitProcess, KERNEL_SIZE } from "../src/paper/process.js";

function draw(seed, rows, parameters) {
  const { x, y } = simulate({ model: "mixture-f3", rows, seed }).columns;
  const random = createRandom(seed);
  return [standardize(x), standardize(y), new Float64Array(parameters).map(() => 0.7 * random.gaussian())];
}

test("the process's value and prediction match the poster's equations in plain matrix algebra", () => {
  const rows = 15;
  const [x, y, theta] = draw(1, rows, rows);
  const gram = (values, rate) =>
    new Matrix(Array.from(values, (a) => Array.from(values, (b) => Math.exp(-rate * (a - b) ** 2))));
  const [xGram, thetaGram] = [gram(x, 0.4).mul(1.5), gram(theta, 2)];
  const signal = Matrix.mul(xGram, thetaGram);
  const covariance = Matrix.eye(rows, rows, 1 / 5 + 0.01).add(signal);
  const dual = inverse(covariance).mmul(Matrix.columnVector(y));
  const centering = Matrix.eye(rows).sub(1 / rows);
  const hsic = xGram.mmul(centering).mmul(thetaGram).mmul(centering).trace();
  const expected = (Math.log(determinant(covariance)) + dual.dot(Matrix.columnVector(y))) / 2 + Math.log(hsic);

  const fit = fitProcess(x, y, theta, Float64Array.of(1.5, 0.4, 2, 5).map(Math.log));
  expect(fit.value).toBeCloseTo(expected, 8);
  expect(fit.predict(x[3], theta[3])).toBeCloseTo(signal.mmul(dual).get(3, 0), 8);
});

test("every gradient of the objective matches central differences", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 5, max: 20 }), (seed, rows) => {
    const [x, y, parameters] = draw(seed, rows, NETWORK_SIZE + KERNEL_SIZE);
    latentObjective(x, y, parameters).gradient.forEach((slope, at) => {
      const [up, down] = [1e-5, -1e-5].map((step) => latentObjective(x, y, parameters.with(at, parameters[at] + step)));
      expect(slope).toBeCloseTo((up.value - down.value) / 2e-5, 4);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 8 });
});

test("minimize follows Rosenbrock's valley, and steps back from where the objective is undefined", () => {
  const rosenbrock = ([a, b]) => ({
    value: b > 1.3 ? Number.NaN : 1e4 * ((1 - a) ** 2 + 100 * (b - a * a) ** 2),
    gradient: Float64Array.of(-2 * (1 - a) - 400 * a * (b - a * a), 200 * (b - a * a)).map((slope) => 1e4 * slope),
  });
  for (const coordinate of minimize(rosenbrock, Float64Array.of(-1.2, 1), 200).point) {
    expect(coordinate).toBeCloseTo(1, 3);
  }
});
