import { BAND, createRandom } from "@causeflow/numerics";
import { determinant, inverse, Matrix } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { learnLaw } from "../src/robust/noise-law.js";
import { smooth } from "../src/robust/smoother.js";
import { createDesign, createSpline, evaluate } from "../src/robust/spline.js";

const column = (rows, draw) => new Float64Array(rows).map(draw);

describe("the smoother", () => {
  const random = createRandom(1);
  const x = column(40, random.gaussian);
  const weights = column(40, () => random.between(1, 9));
  const spline = createSpline(x);
  const design = createDesign(spline, x);

  test("matches the same Bayesian regression in dense matrices", () => {
    const y = x.map((value) => Math.sin(2 * value) + 0.3 * random.gaussian());
    const identity = Matrix.eye(spline.size).to2DArray();
    const dense = (band) =>
      new Matrix(
        identity.map((row, i) =>
          row.map((_, j) => (Math.abs(i - j) < BAND ? band[BAND * Math.max(i, j) + Math.abs(i - j)] : 0)),
        ),
      );
    const basis = new Matrix(identity.map((unit) => [...evaluate(design, Float64Array.from(unit))])).transpose();
    const priorCovariance = inverse(dense(spline.roughness).mul(0.5).add(dense(spline.ridge)));
    const signal = basis.mmul(priorCovariance).mmul(basis.transpose());
    const covariance = Matrix.diag([...weights].map((weight) => 1 / weight)).add(signal);
    const hat = signal.mmul(inverse(covariance));
    const targets = Matrix.columnVector(y);
    const evidence = -(Math.log(determinant(covariance)) + inverse(covariance).mmul(targets).dot(targets)) / 2;

    const curve = smooth(spline, design, weights, y, 0.5);
    const heights = evaluate(design, curve.coefficients);
    const likelihood = heights.reduce(
      (sum, h, row) => sum + Math.log(weights[row]) - weights[row] * (y[row] - h) ** 2,
      0,
    );
    expect(Matrix.columnVector(heights).sub(hat.mmul(targets)).norm()).toBeLessThan(1e-6);
    expect(curve.degrees).toBeCloseTo(hat.trace(), 1);
    expect(likelihood / 2 - curve.cost).toBeCloseTo(evidence, 5);
  });

  test("leaves a line unpenalized, and continues it beyond the data", () => {
    const line = (value) => 2 * value - 1;
    const curve = smooth(
      spline,
      design,
      weights.map((weight) => 1e6 * weight),
      x.map(line),
      1e5,
    );
    const probes = Float64Array.of(-9, -0.3, 0.8, 12);
    expect(curve.roughness).toBeLessThan(1e-9);
    evaluate(createDesign(spline, probes), curve.coefficients).forEach((height, at) => {
      expect(height).toBeCloseTo(line(probes[at]), 3);
    });
  });
});

describe("a learned law", () => {
  const learn = (draw) => learnLaw([column(5000, draw)], [column(5000, () => 1)]);
  const grid = column(4000, (_, at) => at / 100 - 20);

  test.each([
    ["Gaussian", (random) => random.gaussian(), (z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)],
    ["uniform", (random) => random.between(-1, 1), (z) => (Math.abs(z) < 1 ? 0.5 : 0)],
    ["exponential", (random) => -Math.log(random.unit()) - 1, (z) => (z > -1 ? Math.exp(-z - 1) : 0)],
  ])("integrates to 1 and is near the %s law that it saw", (_, draw, density) => {
    const random = createRandom(2);
    const law = learn(() => draw(random));
    expect(grid.reduce((area, z) => area + law.density(z) / 100, 0)).toBeCloseTo(1, 2);
    expect(grid.reduce((area, z) => area + Math.abs(law.density(z) - density(z)) / 200, 0)).toBeLessThan(0.05);
  });

  test("has one peak even where the residuals have two", () => {
    const random = createRandom(3);
    const law = learn((_, row) => (row % 2 ? 1 : -1) + 0.2 * random.gaussian());
    expect(law.density(0)).toBeGreaterThan(0.99 * Math.min(law.density(-1), law.density(1)));
  });
});
