import { InputError } from "@causeflow/core";
import { clusterMechanisms } from "@causeflow/mixtures";
import { createRandom, mean } from "@causeflow/numerics";
import { adjustedRandIndex, simulate } from "@causeflow/simulation";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareMixtureDirections } from "../src/network/mixture.js";

const PRESETS = ["robust", "paper"];
const CROSS = [(x) => -x, (x) => x + 0.5];

function poster(rows, seed = 1) {
  const { columns, labels } = simulate({ model: "mixture-f3", rows, seed });
  return { ...columns, labels };
}

/** The rows take turns among the curves. */
function sample(curves, rows, noise = (random) => 0.1 * random.gaussian()) {
  const random = createRandom(rows);
  const x = new Float64Array(rows).map(() => random.between(-2, 2));
  const labels = Array.from(x, (_, row) => row % curves.length);
  return { x, y: x.map((value, row) => curves[labels[row]](value) + noise(random, value)), labels };
}

describe.each(PRESETS)("the %s preset", (preset) => {
  test("finds the poster's two mechanisms, and their curves in the caller's units", async () => {
    const { x, y, labels } = poster(100);
    const result = await clusterMechanisms(
      x.map((value) => 10 - 5 * value),
      y.map((value) => 300 * value),
      { preset },
    );
    expect(result).toMatchObject({ clusters: 2, rows: 100, rowsUsed: 100, notices: [] });
    expect(adjustedRandIndex(result.labels, labels)).toBeGreaterThan(0.65);
    result.mechanisms.forEach(({ rows, curve }, label) => {
      const truth = curve.cause.map((cause) => 300 * Math.exp(([3.05, 1.05][label] * (cause - 10)) / 5));
      expect(mean(curve.effect.map((effect, at) => Math.abs(effect - truth[at])))).toBeLessThan(300 * 0.05);
      expect(curve.cause).toEqual(curve.cause.toSorted((a, b) => a - b));
      expect(rows).toBe(result.labels.filter((other) => other === label).length);
    });
  });

  test("gives the same labels under any row order and units", async () => {
    const units = fc.constantFrom(1e-9, 0.3, 7e12);
    const property = fc.asyncProperty(fc.nat(), units, units, async (seed, xUnit, yUnit) => {
      const { x, y } = poster(40, seed);
      const order = createRandom(seed).shuffled(x.keys());
      const moved = [order.map((row) => (3 - x[row]) * xUnit), order.map((row) => (y[row] + 50) * yUnit)];
      const { labels } = await clusterMechanisms(x, y, { preset, clusters: 2 });
      expect((await clusterMechanisms(...moved, { preset, clusters: 2 })).labels).toEqual(
        order.map((row) => labels[row]),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 3 });
  });

  test("labels every row of a long table from a subsample, and says so", async () => {
    const { x, y, labels } = poster(10_000);
    const result = await clusterMechanisms(x, y, { preset, clusters: 2 });
    expect(adjustedRandIndex(result.labels, labels)).toBeGreaterThan(preset === "robust" ? 0.88 : 0.6);
    expect(result.rowsUsed).toBeLessThan(result.rows);
    expect(result.notices.map((notice) => notice.code)).toEqual(["subsampled"]);
  });

  test("directs a mixture, and swaps its scores exactly with its columns", () => {
    const { x, y } = poster(100);
    const result = compareMixtureDirections(x, y, { preset, seed: 0 });
    expect(result.forward).toBeLessThan(result.backward);
    expect(result.confidence).toBeGreaterThan(0.6);
    expect(compareMixtureDirections(y, x, { preset, seed: 0 })).toEqual({
      ...result,
      forward: result.backward,
      backward: result.forward,
    });
  });

  test("ties where swapping the columns gives the same data", () => {
    const { x, y } = poster(20);
    const result = compareMixtureDirections(Float64Array.of(...x, ...y), Float64Array.of(...y, ...x), {
      preset,
      seed: 0,
    });
    expect(result).toMatchObject({ forward: result.backward, confidence: 0.5 });
  });

  test("has no confidence in the direction of a linear Gaussian, an independent or a tiny pair", () => {
    const pairs = [
      simulate({ model: "dag-gaussian", variables: 2, rows: 80 }).columns,
      simulate({ model: "dag-lingam", variables: 2, edges: 0, rows: 80 }).columns,
      poster(10),
    ];
    for (const [x, y] of pairs.map(Object.values)) {
      expect(compareMixtureDirections(x, y, { preset, seed: 0 }).confidence).toBeLessThan(0.8);
    }
  });

  test("gives finite results on columns of few values, wild values and exact relations", async () => {
    const cell = fc.oneof(fc.integer({ min: 0, max: 2 }), fc.constantFrom(0, 0, 0, 0.5, -1e30));
    const rows = fc.array(fc.tuple(cell, cell), { minLength: 20, maxLength: 30 });
    const property = fc.asyncProperty(rows, fc.boolean(), async (cells, isExact) => {
      const [x, y] = [0, isExact ? 0 : 1].map((at) => Float64Array.from(cells, (row) => row[at]));
      fc.pre(new Set(x).size > 1 && new Set(y).size > 1);
      const { labels, clusters, mechanisms } = await clusterMechanisms(x, y, { preset, clusters: 3 });
      expect([...new Set(labels)].sort()).toEqual([0, 1, 2].slice(0, clusters));
      const direction = compareMixtureDirections(x, y, { preset, seed: 0 });
      const numbers = [...Object.values(direction), ...mechanisms.flatMap(({ curve }) => Object.values(curve).flat())];
      expect(numbers.filter((value) => !Number.isFinite(value))).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 6 });
  });
});

describe("the number of mechanisms", () => {
  test.each([
    ["skewed", (random) => -0.3 * Math.log(random.unit())],
    ["uniform", (random) => random.between(-0.5, 0.5)],
    ["heavy-tailed", (random) => (0.2 * random.gaussian()) / Math.sqrt(-Math.log(random.unit()))],
    ["heteroscedastic", (random, x) => 0.2 * Math.exp(x) * random.gaussian()],
    ["no", () => 0],
  ])("is one for one curve with %s noise", async (_, noise) => {
    const { x, y } = sample([Math.abs], 250, noise);
    expect((await clusterMechanisms(x, y)).clusters).toBe(1);
  });

  test("is one where the noise has a hard edge, and there are rows enough to show it", async () => {
    const { x, y } = simulate({ model: "anm-sigmoid", noise: "exponential", rows: 500, seed: 10_001 }).columns;
    expect((await clusterMechanisms(x, y)).clusters).toBe(1);
  });

  test("is one for short samples with flat noise", async () => {
    for (let seed = 0; seed < 6; seed++) {
      const { x, y } = simulate({ model: "lsnm-sine-tanh", noise: "uniform", rows: 100, seed }).columns;
      expect((await clusterMechanisms(x, y)).clusters).toBe(1);
    }
  });

  test("is one for a count, whose levels are not mechanisms", async () => {
    const { x, y } = sample([(x) => x], 200, (random) => 0.6 * random.gaussian());
    expect((await clusterMechanisms(x, y.map(Math.round))).clusters).toBe(1);
  });

  test.each([
    ["cross once", CROSS],
    ["cross often", [(x) => Math.sin(3 * x), (x) => -Math.sin(3 * x)]],
    ["run in parallel", [0, 0.6, 1.2].map((shift) => (x) => Math.sin(2 * x) + shift)],
  ])("is right for curves that %s", async (_, curves) => {
    const { x, y, labels } = sample(curves, 120);
    const result = await clusterMechanisms(x, y);
    expect(result.clusters).toBe(curves.length);
    expect(adjustedRandIndex(result.labels, labels)).toBeGreaterThan(0.8);
  });
});

describe("clusterMechanisms", () => {
  const { x, y, labels } = sample(CROSS, 100);

  test("sets rows with a missing cell aside", async () => {
    const whole = await clusterMechanisms(x, y, { clusters: 2 });
    const gappy = await clusterMechanisms(Object.freeze([null, ...x, 1]), Object.freeze([1, ...y, Number.NaN]), {
      clusters: 2,
    });
    expect(gappy.labels).toEqual([-1, ...whole.labels, -1]);
    expect(gappy.probabilities).toEqual([null, ...whole.probabilities, null]);
    expect(gappy.notices).toMatchObject([{ code: "missing-rows" }]);
  });

  test("is not moved by wild values, and does not draw its curves out to them", async () => {
    const result = await clusterMechanisms([...x, 0.3, -1e12], [...y, 1e37, 0]);
    expect(result.clusters).toBe(2);
    expect(adjustedRandIndex(result.labels.slice(0, 100), labels)).toBeGreaterThan(0.8);
    expect(result.probabilities[100]).toBeLessThan(0.01);
    for (const { curve } of result.mechanisms) expect(curve.cause[0]).toBeGreaterThan(-2);
  });

  test("stops when aborted", async () => {
    const controller = new AbortController();
    const running = clusterMechanisms(x, y, { signal: controller.signal });
    controller.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
  });

  test.each([
    [[x, y.slice(1)], /99 values.*100/],
    [[x.slice(0, 10), y.slice(0, 10)], /Too few rows: 10/],
    [[x.slice(0, 20), y.slice(0, 20), { clusters: 5 }], /Lower --clusters/],
    [[x.map(() => 4), y], /cause is 4 in every/],
    [[x, y, { clusters: 0 }], /clusters cannot be 0/],
    [[x, y, { k: 2 }], /Unknown option "k"/],
  ])("refuses bad input %#", async (input, message) => {
    const error = await clusterMechanisms(...input).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});
